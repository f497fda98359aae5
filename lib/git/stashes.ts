import type { Git } from "./git.ts";

/** One entry of `git stash list`. */
export interface Stash {
  oid: string;
  message: string;
}

/** The stashes, newest first. */
export async function listStashes(git: Git): Promise<Stash[]> {
  const format = ["--format=%H %gs", "--no-show-signature", "--ignore-missing"];
  const lines = await git.lines(["log", "--walk-reflogs", ...format, "refs/stash", "--"]);
  return lines.map((line) => {
    const [oid, ...words] = line.split(" ");
    return { oid: oid!, message: words.join(" ") };
  });
}

/** Puts a stash on top of the list. */
export async function addStash(git: Git, { oid, message }: Stash): Promise<void> {
  await git.run(["stash", "store", "--quiet", `--message=${message}`, oid], { detached: true });
}

/** Takes a stash off the list, if it is there. */
export async function dropStash(git: Git, { oid }: Stash): Promise<void> {
  const at = (await listStashes(git)).findIndex((stash) => stash.oid === oid);
  if (at !== -1) await git.run(["stash", "drop", "--quiet", `stash@{${at}}`], { detached: true });
}
