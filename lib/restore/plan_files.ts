import { type GitPath, nativePath } from "../git/git_path.ts";
import { readBlob, SYMLINK } from "../git/objects.ts";
import { isSameFile, stateOf } from "../snapshot/path_state.ts";
import { allChanges, fileOf, locate, type Snapshot } from "../snapshot/snapshot.ts";
import { toByteString } from "../system/bytes.ts";
import { ifExists } from "../system/files.ts";
import { isReservedName } from "../system/spelling.ts";
import { findIgnoredAfter, findObstructed, findReadOnly } from "./guard_files.ts";
import { collidingWrites, rewritesAfterDeleting } from "./other_spellings.ts";
import type { Candidate, FilePlan, FileStep, PlanOptions } from "./plan_types.ts";
import { IGNORED_THEN, judge } from "./verdict.ts";

type Options = PlanOptions & { target: Snapshot };

/** Decides which files to write and delete, and which to leave although they differ. */
export async function planFiles(candidates: Candidate[], options: Options): Promise<FilePlan> {
  const { captured, target, reversal, growing, mayReplace = () => true } = options;
  const { root, snapshot: present, job: { transaction: scratch } } = captured;
  const plan: FilePlan = { steps: new Map(), appends: new Map(), blocked: [], spared: [] };
  const verdictOn = judge({ present, target, reversal });
  const created = new Set(reversal?.created);
  const mayBeIgnored: FileStep[] = [];
  for (const candidate of mergeByPath(candidates, present)) {
    const { path, pair, from, to } = candidate;
    const step = { path, pair, from: from.file, to: created.has(path) ? undefined : to.file };
    if (isSameFile(from, step.to) || (step.from && !mayReplace(path))) continue;
    if (step.from && step.from.mode !== SYMLINK && growing.includes(path) && nativePath(path)) {
      const missing = await missingFrom(step, options);
      if (missing) plan.appends.set(path, missing);
      continue;
    }
    const verdict = verdictOn(candidate);
    if (verdict.action === "spare") plan.spared.push({ path, reason: verdict.reason });
    else if (verdict.action === "block") plan.blocked.push({ path, reason: verdict.reason });
    else plan.steps.set(path, step);
    if (verdict.action === "delete unless ignored") mayBeIgnored.push(step);
  }

  const withdraw = (
    paths: GitPath[],
    { list, reason }: { list: "spared" | "blocked"; reason: string },
  ) => {
    for (const path of paths) {
      plan.steps.delete(path);
      if (mayReplace(path)) plan[list].push({ path, reason });
    }
  };
  for (const [pair, steps] of Map.groupBy(mayBeIgnored, ({ pair }) => pair)) {
    const paths = steps.map(({ path }) => path);
    const ignored = await findIgnoredAfter(paths, { root, scratch, pair, steps: plan.steps });
    withdraw(ignored, { list: "spared", reason: IGNORED_THEN });
  }
  const block = (paths: GitPath[], reason: string) => withdraw(paths, { list: "blocked", reason });
  const reserved = [...plan.steps.keys()].filter((path) => path.split("/").some(isReservedName));
  block(reserved, "Windows does not allow its name");
  block(findReadOnly(plan.steps.keys(), root), "its folder is read-only");
  for (const step of await rewritesAfterDeleting(plan.steps, root)) plan.steps.set(step.path, step);
  block(collidingWrites(plan.steps, root), "this disk cannot tell its name from another's");
  block(
    await findObstructed(plan.steps, { root, scratch }),
    "an ignored or unsaved file is in its place",
  );
  return plan;
}

/** A path can have moved between a repository and one nested in it since the save. */
function mergeByPath(candidates: Candidate[], current: Snapshot): Iterable<Candidate> {
  const onDisk = new Map(allChanges(current).filter(([, change]) => fileOf(change)));
  const merged = new Map<GitPath, Candidate>();
  for (const candidate of candidates) {
    const { path, from, to } = candidate;
    const other = merged.get(path);
    const present = [from, other?.from, stateOf(onDisk.get(path))].find((side) => side?.file);
    merged.set(path, { ...other && !to.file ? other : candidate, from: present ?? from });
  }
  return merged.values();
}

async function missingFrom({ path, pair, to }: FileStep, { captured, growing }: Options) {
  const present = to && ifExists(() => Deno.readFileSync(locate(captured.root, path)));
  if (present) {
    return growing.missing(
      toByteString(present),
      toByteString(await readBlob(pair.reader, to.oid)),
    );
  }
}
