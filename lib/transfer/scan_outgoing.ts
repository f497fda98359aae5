import { Buffer } from "node:buffer";
import type { Git } from "../git/git.ts";
import { describeObjects, readObjects } from "../git/objects.ts";
import { listObjects, range } from "../git/range.ts";
import type { Repository } from "../git/repository.ts";
import { isSecretFileName, scanFile } from "../secrets/scan_file.ts";
import { lfsFile, lfsPointer } from "../snapshot/lfs.ts";
import { ifExists } from "../system/files.ts";

/** Something in a handoff that looks like a secret. */
export interface Suspect {
  /** A file, or `commit message`. */
  path: string;
  line: number;
  kind: string;
  /** The unpushed commit that has it; `null` for an uncommitted edit. */
  commit: string | null;
}

const MOST = 50;
const MAX_LFS_SIZE = 50 * 2 ** 20;

/** Checks every file version and commit message that pushing `commit` would publish for the first time. */
export async function scanOutgoing(
  commit: string,
  { git, repository, published }: { git: Git; repository: Repository; published: string[] },
): Promise<Suspect[]> {
  const outgoing = { tips: [commit], without: published };
  const paths = await listObjects(git, outgoing);
  const types = await describeObjects(git, paths.keys());
  const boundary =
    (await git.lines(["rev-list", "--boundary", "--stdin"], { input: range(outgoing) }))
      .filter((line) => line.startsWith("-")).map((line) => line.slice(1)).slice(0, 20);
  const isPublished = async (args: string[], input?: Uint8Array) =>
    boundary.length > 0 && await git.succeeds(args, { input, accept: [1, 128] });
  const suspects: Suspect[] = [];
  // Our own message holds only what has been redacted.
  const toRead = [...types].filter(([oid, { type }]) => type !== "tree" && oid !== commit).map((
    [oid],
  ) => oid);
  for await (const [oid, content] of readObjects(git, toRead)) {
    const isMessage = types.get(oid)!.type === "commit";
    const path = isMessage ? "commit message" : paths.get(oid)!;
    const found: Pick<Suspect, "line" | "kind">[] = [];
    const text = isMessage
      ? content.subarray(content.indexOf("\n\n") + 2)
      : lfsContent(content, repository) ?? content;
    for (const { sample, line, kind } of await scanFile(text)) {
      const search = ["grep", "--quiet", "--fixed-strings", "-f", "-", ...boundary, "--", path];
      if (isMessage || !await isPublished(search, Buffer.from(sample))) found.push({ line, kind });
    }
    if (found.length === 0 && content.length > 0 && isSecretFileName(path)) {
      const isOld = await isPublished(["cat-file", "-e", `${boundary[0]}:${path}`]);
      if (!isOld) found.push({ line: 1, kind: "secret-file" });
    }
    if (found.length === 0) continue;
    const source = isMessage
      ? oid
      : await committedIn(oid, { git, head: repository.head, published });
    suspects.push(...found.map((secret) => ({ path, ...secret, commit: source })));
    if (suspects.length >= MOST) break;
  }
  return suspects;
}

/** What LFS would upload for a pointer. */
function lfsContent(blob: Buffer, { commonDir }: Repository): Uint8Array | undefined {
  const id = lfsPointer(blob.toString("latin1", 0, 1024));
  const path = id && `${commonDir}/${lfsFile(id)}`;
  return path
    ? ifExists(() => Deno.statSync(path).size <= MAX_LFS_SIZE ? Deno.readFileSync(path) : undefined)
    : undefined;
}

async function committedIn(
  blob: string,
  { git, head, published }: { git: Git; head: string | null; published: string[] },
): Promise<string | null> {
  const args = [
    "log",
    "--format=%H",
    "--no-patch",
    "--no-show-signature",
    "--no-renames",
    "-m",
    "--root",
    `--find-object=${blob}`,
    "--stdin",
  ];
  return head &&
    ((await git.lines(args, { input: range({ tips: [head], without: published }) })).at(-1) ??
      null);
}
