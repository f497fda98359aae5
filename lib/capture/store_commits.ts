import { describeObjects } from "../git/objects.ts";
import { hasCommits, PACK_RANGE, range, slices } from "../git/range.ts";
import { type Repository, shallowCommits } from "../git/repository.ts";
import type { SavedCommits } from "../snapshot/snapshot.ts";
import type { Job } from "./job.ts";

/** Which commits to store. */
export interface CommitsWanted {
  tips: string[];
  /** Commits that the remote has. */
  without: string[];
  /** What the pool holds already. */
  known: SavedCommits[];
  job: Job;
}

/** Stores the commits that the pool lacks of a range; `undefined` if they are over the budget. */
export async function storeCommits(
  repository: Repository,
  wanted: CommitsWanted,
): Promise<SavedCommits | undefined> {
  const { git, format, commonDir } = repository;
  const { tips, job: { transaction, budget } } = wanted;
  const saved = await outline(repository, wanted);
  if (tips.every((tip) => saved.bases.includes(tip))) return saved;
  const fresh = {
    tips,
    without: [...saved.bases, ...await storedTips(repository, { ...wanted, saved })],
  };
  const parts = await slices(git, fresh);
  let size = 0;
  for (const part of parts) {
    const measure = ["rev-list", "--objects", "--missing=allow-any", "--disk-usage", "--stdin"];
    size += Number(await git.text(measure, { input: range(part) }));
  }
  if (!budget.take(size)) return;
  const folder = transaction.pendingObjects(format);
  // Run in the project, `pack-objects` would put its temporary files into `.git`.
  const packer = transaction.reader(format, [`${commonDir}/objects`])
    .with({ env: { GIT_OBJECT_DIRECTORY: folder, GIT_SHALLOW_FILE: `${commonDir}/shallow` } });
  for (const part of size > 0 ? parts : []) {
    await packer.run([...PACK_RANGE, "--non-empty", `${folder}/pack/pack`], { input: range(part) });
  }
  return saved;
}

/** Where a range ends, without holding all its commits in memory. */
async function outline(
  repository: Repository,
  { tips, without }: CommitsWanted,
): Promise<SavedCommits> {
  const edges = new Set(shallowCommits(repository));
  const outside = new Set(tips);
  const saved: SavedCommits = { tips, bases: [], shallow: [] };
  if (without.length === 0 && edges.size === 0) return saved;
  const options = { input: range({ tips, without }), separator: "\n" };
  for await (
    const batch of repository.git.batches(["rev-list", "--boundary", "--stdin"], options)
  ) {
    for (const line of batch.split("\n")) {
      if (line.startsWith("-")) saved.bases.push(line.slice(1));
      else if (edges.has(line)) saved.shallow.push(line);
      outside.delete(line);
    }
  }
  return { ...saved, bases: [...new Set([...saved.bases, ...outside])] };
}

/** The tips below which nothing needs storing: the pool has it, or else the remote. */
async function storedTips(
  repository: Repository,
  { known, without, saved }: CommitsWanted & { saved: SavedCommits },
): Promise<string[]> {
  const { git } = repository;
  const edges = shallowCommits(repository);
  const present = await describeObjects(
    git,
    known.flatMap(({ tips, bases }) => [...tips, ...bases]),
  );
  const tips: string[] = [];
  for (const earlier of known) {
    const otherBases = earlier.bases.filter((base) => !saved.bases.includes(base));
    const isComplete = earlier.shallow.every((edge) => edges.includes(edge)) &&
      otherBases.every((base) => present.has(base)) &&
      (otherBases.length === 0 || !await hasCommits(git, { tips: otherBases, without }));
    if (isComplete) tips.push(...earlier.tips.filter((tip) => present.has(tip)));
  }
  return tips;
}
