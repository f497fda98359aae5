import * as z from "zod";
import { describeObjects, readRefs } from "../git/objects.ts";
import { listCommits, listObjects, range } from "../git/range.ts";
import { isPartialClone, mainRemote, type Repository, shallowCommits } from "../git/repository.ts";
import { redact } from "../secrets/redact.ts";
import { exists, listNames, makePrivateFolder } from "../system/files.ts";
import { readJson } from "../system/json.ts";
import { sha256 } from "../system/sha256.ts";
import { writeAtomic } from "../system/write_atomic.ts";
import type { Budget } from "./budget.ts";
import { lfsPointersIn, usesLfs } from "./lfs.ts";
import { type History, Oid } from "../snapshot/snapshot.ts";
import { packFiles, packFolder, storePath } from "../store/store.ts";
import type { Workbench } from "../store/workbench.ts";

/** Lies beside a pack: it holds all that `tips` reach and `needs` do not. */
const PackNote = z.object({
  tips: z.array(Oid),
  needs: z.array(Oid),
  /** Shallow and partial clones pack less than others would. */
  gaps: z.string(),
  commits: z.int(),
  size: z.int(),
});

interface Options {
  /** Commits to keep besides HEAD. */
  alsoTips: string[];
  previous: History | undefined;
  bench: Workbench;
  budget: Budget;
}

const NEWEST_SHOWN = 5;
const MAX_SUBJECT_LENGTH = 100;

/**
 * Saves the commits that the remote's default branch lacks. If they are too much it saves only
 * those that no remote branch has, or none, and says so in `shortfall`.
 */
export async function saveHistory(
  repository: Repository,
  options: Options,
): Promise<{ history?: History; shortfall?: string }> {
  const { git, head, format } = repository;
  const { alsoTips, previous, bench, budget } = options;
  if (!head) return {};
  const tips = [...new Set([head, ...(await describeObjects(git, alsoTips)).keys()])];
  const remoteRefs = await readRefs(git, ["refs/remotes/"]);
  const key = await sha256(JSON.stringify([tips, [...remoteRefs], shallowCommits(repository)]));
  const isIntact = (pack: string) => packFiles(format, pack).every((file) => bench.holds(file));
  if (previous?.key === key && previous.packs.every(isIntact)) return { history: previous };

  const trunk = ["HEAD", "main", "master"]
    .flatMap((name) => remoteRefs.get(`refs/remotes/${mainRemote(repository)}/${name}`) ?? []);
  if (tips.every((tip) => tip === trunk[0])) {
    const nothing = { packs: [], shallow: [], unpushed: 0, newest: [], lfs: [] };
    return { history: { key, tips, bases: tips, ...nothing } };
  }
  const pushed = [...new Set(remoteRefs.values())];
  const input = range({ tips: [head], without: pushed });
  const [unpushed, newest, whole] = await Promise.all([
    git.text(["rev-list", "--count", "--stdin"], { input }),
    git.lines(["rev-list", `-${NEWEST_SHOWN}`, "--oneline", "--stdin"], { input }),
    packRange(repository, { tips, without: trunk.slice(0, 1), ...options }),
  ]);
  const subjects = await Promise.all(newest.map((line) => redact(line, MAX_SUBJECT_LENGTH)));
  const summary = { tips, unpushed: Number(unpushed), newest: subjects };
  if (whole) return { history: { key, ...summary, ...whole } };
  // An empty key makes the next save try again, and report again.
  const own = await packRange(repository, { tips, without: pushed, ...options });
  return {
    history: { key: "", ...summary, ...own ?? { bases: tips, packs: [], shallow: [], lfs: [] } },
    shortfall: `${own ? "commits of other remote branches" : "its commits"} are ${budget.tooMuch}`,
  };
}

/** Packs a range on top of the packs that hold parts of it; `undefined` if it is over budget. */
async function packRange(
  repository: Repository,
  { tips, without, bench, budget }: { tips: string[]; without: string[] } & Options,
): Promise<Pick<History, "bases" | "packs" | "shallow" | "lfs"> | undefined> {
  const { git, format, commonDir } = repository;
  const listing = await listCommits(git, { tips, without });
  const commits = new Set(listing.commits);
  const bases = [...new Set([...listing.boundary, ...tips.filter((tip) => !commits.has(tip))])];
  const shallow = shallowCommits(repository).filter((commit) => commits.has(commit));
  const gaps = [...shallow, ...isPartialClone(repository) ? ["partial"] : []].join(" ");

  const packs: string[] = [];
  const covered = new Set(bases);
  let size = 0;
  for (const { name, ...note } of storedPacks(repository)) {
    // A pack with any other commit is passed over, so that dropped work really leaves the store.
    const fits = note.gaps === gaps && note.needs.every((commit) => covered.has(commit)) &&
      note.tips.every((tip) => commits.has(tip)) && note.tips.some((tip) => !covered.has(tip));
    if (!fits) continue;
    packs.push(name);
    size += note.size;
    for (const tip of note.tips) covered.add(tip);
  }
  const fresh = tips.filter((tip) => !covered.has(tip));
  const input = range({ tips: fresh, without: [...covered] });
  const measure = ["rev-list", "--objects", "--missing=allow-any", "--disk-usage", "--stdin"];
  const freshSize = fresh.length > 0 ? Number(await git.text(measure, { input })) : 0;
  if (!budget.take(size + freshSize)) return;

  if (fresh.length > 0) {
    const folder = bench.pendingPath(packFolder(format));
    makePrivateFolder(folder);
    // Run in the project, `pack-objects` would put its temporary files into `.git`.
    const name = await bench.reader(format, [`${commonDir}/objects`]).with({
      env: { GIT_SHALLOW_FILE: `${commonDir}/shallow` },
      config: { "core.bigFileThreshold": "4m", "pack.writeReverseIndex": "false" },
    }).text(
      ["pack-objects", "--revs", "--quiet", "--window=0", "--missing=allow-any", `${folder}/pack`],
      { input },
    );
    const note = { tips: fresh, needs: [...covered], gaps, commits: commits.size, size: freshSize };
    await writeAtomic(`${folder}/pack-${name}.json`, JSON.stringify(note));
    packs.push(name);
  }
  const lfs = usesLfs(repository) && commits.size > 0
    ? await lfsPointersIn(git, [...(await listObjects(git, { tips, without: bases })).keys()])
    : [];
  return { bases, packs, shallow, lfs };
}

/** The store's packs, each after those that it builds on. */
function storedPacks({ format }: Repository) {
  const folder = storePath(packFolder(format));
  return listNames(folder).flatMap((file) => {
    const name = /^pack-(\w+)\.json$/.exec(file)?.[1];
    const note = name && readJson(`${folder}/${file}`, PackNote);
    const isWhole = note && packFiles(format, name).every((file) => exists(storePath(file)));
    return isWhole ? [{ name, ...note }] : [];
  }).sort((a, b) => a.commits - b.commits);
}
