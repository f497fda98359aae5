import { type Git, GitFailure } from "../git/git.ts";
import { asLines, displayPath } from "../git/git_path.ts";
import { describeObjects } from "../git/objects.ts";
import { range, slices } from "../git/range.ts";
import { Damaged } from "../store/read_stored.ts";
import { listSome } from "../system/text.ts";
import { changesGit, objectsToImport } from "./apply_repository.ts";
import type { Plan, RepositoryPlan } from "./plan_types.ts";

const CHECK = ["rev-list", "--objects", "--verify-objects", "--quiet", "--stdin"];

/** Hashes all that a plan will write again, and fails if any is missing or not what was saved. */
export async function verifyPlan(plan: Plan, id: string): Promise<void> {
  const written = Map.groupBy(
    plan.steps.values().filter(({ to }) => to),
    ({ pair }) => pair.prefix,
  );
  const privateBlobs = plan.privateSteps.values().flatMap(({ to }) => to ? [to.oid] : []);
  await asDamage(
    id,
    () => checkBlobs(plan.captured.job.transaction.reader("sha1"), [...privateBlobs]),
  );
  for (const part of plan.repositories) {
    const { exact = [], filtered = [] } = Object.groupBy(
      written.get(part.prefix) ?? [],
      ({ to }) => to!.filtered ? "filtered" : "exact",
    );
    const lfs = part.action === "files only" ? [] : Object.values(part.saved.lfs);
    await asDamage(
      id,
      () =>
        Promise.all([
          checkBlobs(part.reader, [...exact.map(({ to }) => to!.oid), ...lfs]),
          checkCommits(part),
        ]),
    );
    const present = await describeObjects(part.reader, filtered.map(({ to }) => to!.oid));
    const lacking = filtered.filter(({ to }) => !present.has(to!.oid)).map(({ path }) =>
      displayPath(path)
    );
    if (lacking.length === 0) continue;
    // A partial clone may never have fetched a committed file.
    throw new Damaged(
      `Cannot restore ${id}: this clone lacks the content of ${listSome(lacking)}`,
      {
        hint: `Fetch it with \`git archive ${
          part.saved.history?.bases[0] ?? part.saved.head
        } >/dev/null\`, then try again`,
      },
    );
  }
}

/** Runs work that reads a checkpoint's objects. If git fails on those, the checkpoint is damaged. */
export async function asDamage<T>(id: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    if (
      !(cause instanceof GitFailure &&
        /object|pack|corrupt|inflate|hash mismatch|unable to read/i.test(cause.stderr))
    ) throw cause;
    throw new Damaged(`Cannot restore checkpoint ${id}: it is damaged. Nothing was changed`, {
      hint: "Choose another from `specweave list`, or name the files to restore after `--`",
      cause,
    });
  }
}

async function checkBlobs(git: Git, oids: string[]): Promise<void> {
  if (oids.length > 0) await git.run(CHECK, { input: asLines(new Set(oids)) });
}

async function checkCommits(part: RepositoryPlan): Promise<void> {
  if (!changesGit(part) || part.action === "remove") return;
  const wanted = await objectsToImport(part, part.repository);
  const { history, others } = part.saved;
  const without = [
    ...wanted.without,
    ...(await describeObjects(part.reader, [...history?.bases ?? [], ...others?.bases ?? []]))
      .keys(),
  ];
  // A partial clone never had some of the blobs, and so neither has the store.
  const lenient = part.saved.isPartial ? ["--missing=allow-any"] : [];
  for (const slice of await slices(part.reader, { tips: wanted.tips, without })) {
    await part.reader.run([...CHECK, ...lenient], { input: range(slice) });
  }
}
