// SpecWeave cherry-picks a handoff, so a second parent would stop it, and whatever is in the tree
// arrives as an edit. Other content therefore travels as a pack in a header of the commit itself.
import type { Git } from "../git/git.ts";
import { asLines } from "../git/git_path.ts";

/** Hosts refuse an object of 100 MB, and the header is a third larger than its pack. */
export const MAX_ATTACHMENT_SIZE = 32 * 2 ** 20;

const HEADER = "specweave-pack";

/** The blobs as a pack; `undefined` if that is too large to attach. */
export async function packBlobs(git: Git, oids: Iterable<string>): Promise<Uint8Array | undefined> {
  const args = ["pack-objects", "--quiet", "--no-reuse-object", "--stdout"];
  const { stdout } = await git.run(args, { input: asLines(new Set(oids)) });
  return stdout.length <= MAX_ATTACHMENT_SIZE ? stdout : undefined;
}

/** Writes a copy of a commit that holds a pack, and gives its id. */
export async function attach(
  git: Git,
  { commit, pack }: { commit: string; pack: Uint8Array },
): Promise<string> {
  const raw = await git.bytes(["cat-file", "commit", commit]);
  const input = raw.replace("\n\n", `\n${HEADER} ${pack.toBase64()}\n\n`);
  return await git.text(["hash-object", "-w", "-t", "commit", "--stdin"], { input });
}

/** The pack in a commit's headers, still encoded. */
export function attachmentIn(headers: string): string | undefined {
  return headers.split("\n").find((line) => line.startsWith(`${HEADER} `))
    ?.slice(HEADER.length + 1);
}

/** Adds an attachment's objects to where `git` writes, and says whether it was whole. */
export async function unpackAttachment(git: Git, attachment: string): Promise<boolean> {
  let input;
  try {
    input = Uint8Array.fromBase64(attachment);
  } catch (error) {
    if (error instanceof SyntaxError) return false;
    throw error;
  }
  return await git.succeeds(["index-pack", "--stdin"], { input, accept: [128] });
}
