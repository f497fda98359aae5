import { toByteString } from "../system/bytes.ts";
import { Buffer } from "node:buffer";
import type { Git } from "../git/git.ts";
import { asLines, displayPath } from "../git/git_path.ts";
import { describeObjects, EMPTY_BLOB, rawDiff, readObjects } from "../git/objects.ts";
import { listCommits, listObjects, range } from "../git/range.ts";
import type { Repository } from "../git/repository.ts";
import { isSecretFileName, MOST_PER_FILE, scanFile } from "../secrets/scan_file.ts";
import { lfsFile, lfsPointer } from "../capture/lfs.ts";
import { ifExists } from "../system/files.ts";

/** Something in a handoff that looks like a secret. */
export interface Suspect {
  /** A file, or `commit message`. */
  path: string;
  /** Absent where it is about the whole file. */
  line?: number | undefined;
  kind: string;
  /** The unpushed commit that has it; `null` for an uncommitted edit. */
  commit: string | null;
}

/** Whether the user has accepted what was found at a place. */
export type IsAllowed = (place: Pick<Suspect, "path" | "line">) => boolean;

interface Options {
  /** Sees the handoff's objects. */
  git: Git;
  repository: Repository;
  /** Commits that the remote has. */
  published: string[];
  isAllowed: IsAllowed;
}

/** A suspect, by the object that holds it. */
type Finding = Omit<Suspect, "commit"> & { oid: string };

const MOST = 50;
const MAX_LFS_SIZE = 50 * 2 ** 20;
/** How many of the published commits under a handoff are searched for what is there already. */
const MAX_BASES = 20;
const MESSAGE = "commit message";

/** Checks every file version and commit message that a handoff's commits would newly publish. */
export async function scanOutgoing(tips: string[], options: Options): Promise<Suspect[]> {
  const { git, repository: { head }, published, isAllowed } = options;
  const { commits, boundary } = await listCommits(git, { tips, without: published });
  const bases = boundary.slice(0, MAX_BASES);
  const byContent = await scanContent(tips, { ...options, bases });
  const byName = (await scanNames(commits, { ...options, bases }))
    .filter((one) =>
      !isAllowed(one) && !byContent.some(({ path, line }) => path === one.path && line === one.line)
    );
  const suspects: Suspect[] = [];
  for (const { oid, ...finding } of [...byContent, ...byName].slice(0, MOST)) {
    const search = [
      "log",
      "--format=%H",
      "--no-patch",
      "--no-show-signature",
      "--no-renames",
      "-m",
      "--root",
    ];
    const input = range({ tips: head ? [head] : [], without: published });
    const holders = commits.includes(oid)
      ? [oid]
      : head
      ? await git.lines([...search, `--find-object=${oid}`, "--stdin"], { input })
      : [];
    suspects.push({ ...finding, commit: holders.at(-1) ?? null });
  }
  return suspects;
}

async function scanContent(
  tips: string[],
  { git, repository, published, bases, isAllowed }: Options & { bases: string[] },
) {
  const paths = await listObjects(git, { tips, without: published });
  const objects = await describeObjects(git, paths.keys());
  // Our own message holds only what has been redacted.
  const toRead = [...objects].filter(([oid, { type }]) => type !== "tree" && !tips.includes(oid))
    .map((
      [oid],
    ) => oid);
  const findings: Finding[] = [];
  for await (const [oid, content] of readObjects(git, toRead)) {
    const isMessage = objects.get(oid)!.type === "commit";
    const path = isMessage ? MESSAGE : paths.get(oid)!;
    const text = isMessage
      ? content.subarray(toByteString(content).indexOf("\n\n") + 2)
      : lfsContent(content, repository) ?? content;
    const secrets = isAllowed({ path }) ? [] : await scanFile(text);
    const open = secrets.filter(({ line }) => !isAllowed({ path, line }));
    // Accepting the lines that were seen says nothing about those after them.
    if (secrets.length >= MOST_PER_FILE && open.length < secrets.length) {
      findings.push({ oid, path, kind: "too many findings to list" });
    }
    for (const { sample, line, kind } of open) {
      const search = ["grep", "--quiet", "--fixed-strings", "-f", "-", ...bases, "--", path];
      const isOld = !isMessage && bases.length > 0 &&
        await git.succeeds(search, { input: Buffer.from(sample), accept: [1, 128] });
      if (!isOld) findings.push({ oid, path, line, kind });
    }
    if (findings.length >= MOST) break;
  }
  return findings;
}

/** New files whose name says that they hold secrets. */
async function scanNames(
  commits: string[],
  { git, repository, bases }: Options & { bases: string[] },
) {
  const args = ["diff-tree", "--stdin", "-r", "-m", "--root", "--no-commit-id", "--diff-filter=AM"];
  const findings = new Map<string, Finding>();
  for (const { path: bytes, to } of await rawDiff(git, args, { input: asLines(commits) })) {
    const path = displayPath(bytes);
    if (
      !isSecretFileName(path) || to!.oid === EMPTY_BLOB[repository.format] || findings.has(path)
    ) continue;
    const old = path.includes("\n") ? [] : bases.map((base) => `${base}:${bytes}`);
    if ((await describeObjects(git, old)).size === 0) {
      findings.set(path, { oid: to!.oid, path, line: 1, kind: "secret-file" });
    }
  }
  return [...findings.values()];
}

/** What LFS would upload for a pointer. */
function lfsContent(blob: Uint8Array, { commonDir }: Repository): Uint8Array | undefined {
  const id = lfsPointer(toByteString(blob.subarray(0, 1024)));
  const path = `${commonDir}/${lfsFile(id ?? "")}`;
  if (id) {
    return ifExists(() =>
      Deno.statSync(path).size <= MAX_LFS_SIZE ? Deno.readFileSync(path) : undefined
    );
  }
}
