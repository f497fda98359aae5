// With thousands of files uncommitted, going through them all costs as much as `git status` does.
// Where git says just what it said last time and none of them has been touched, a save leaves them
// out, captures the rest as usual, and compares that with the rest of the last snapshot.

import { type Snapshot, withParts } from "../snapshot/snapshot.ts";
import { sha256 } from "../system/sha256.ts";
import type { Job } from "./job.ts";
import type { SameWork } from "./save_cache.ts";
import type { Survey } from "./survey.ts";

/** With fewer changes there is little to gain, and a wrong guess costs a second `git status`. */
const MANY = 500;

/** Stands for all that decides a repository's changes, but for the files themselves. */
export async function fingerprintOf(
  { status: { output, tracked, untracked }, indexStamp }: Survey,
  { limits }: Job,
): Promise<string | undefined> {
  if (!output || !indexStamp || tracked.length + untracked.length < MANY) return;
  return await sha256(`${indexStamp}\n${JSON.stringify(limits)}\n${output}`);
}

/** Whether the top repository's changes must be those of the last save. */
export async function hasSameWork(fingerprint: string | undefined, job: Job): Promise<boolean> {
  const { files, previous: { sameWork }, mayRepeat } = job;
  if (!mayRepeat || !sameWork || sameWork.fingerprint !== fingerprint) return false;
  return files.areAsBefore && (await files.inspect(sameWork.absent)).size === 0;
}

/** What lets the next save tell that; `undefined` where stamps would not show every change. */
export async function noteSameWork(
  snapshot: Snapshot,
  { fingerprint, job }: { fingerprint: string | undefined; job: Job },
): Promise<SameWork | undefined> {
  const { repositories: [{ changes, lfs }, ...nested], skipped } = snapshot;
  if (!fingerprint || nested.length + skipped.length + Object.keys(lfs).length > 0) return;
  const unheld = changes.filter(({ path }) => !(path in job.files.held));
  if (unheld.some(({ disk }) => disk !== "absent")) return;
  const absent = unheld.map(({ path }) => path);
  return { fingerprint, absent, rest: await restOf(snapshot) };
}

/** Stands for all of a snapshot but the top repository's changes. */
export function restOf(snapshot: Snapshot): Promise<string> {
  const rest = withParts(snapshot, (part) => part.prefix === "" ? { ...part, changes: [] } : part);
  return sha256(JSON.stringify(rest));
}
