import type { GitPath } from "../../git/git_path.ts";
import { keyOf, type Loss, type LostFile, type LostWork } from "../../snapshot/loss.ts";
import { allChanges, partAt, partHolding, type Snapshot } from "../../snapshot/snapshot.ts";
import type { Step } from "../../snapshot/step.ts";
import { tryReadJson } from "../../store/read_stored.ts";
import { ownFiles } from "../compare.ts";
import type { Present } from "../present.ts";
import { EVERYTHING, isOpen, type Review } from "../review_state.ts";
import { lossesSince } from "../review_step.ts";
import { causeOf } from "../turns.ts";
import type { WorktreeHistory } from "../worktree_history.ts";
import { filesThatAreBack, readLoss } from "./close_losses.ts";
import { findLostRefs } from "./find_lost_refs.ts";
import { versionsIn } from "./read_texts.ts";

/** A worktree whose losses are being looked at. */
export interface Scene {
  history: WorktreeHistory;
  result: Review;
  present: Present;
  /** The history of the folder that `present` is of, which for a deleted clone's losses is the new one's. */
  home: WorktreeHistory;
}

/** A loss with only the work that is still missing. */
export interface OpenLoss extends Loss {
  scene: Scene;
  /** The steps around it; there is none after damage that no save has seen yet. */
  stepBefore: Step;
  stepAfter: Step | undefined;
}

/** A worktree's losses, newest first. The present counts as the last step. */
export async function* listLosses(scene: Scene, { all = false } = {}): AsyncGenerator<OpenLoss> {
  const { history, result, present: { captured, released } } = scene;
  const { state } = result;
  const at = new Date().toISOString();
  const cause = causeOf({ trigger: "manual", session: "", at, order: 0 }, state.sessions);
  // The call that is under way now is the one that runs this command, and has lost nothing.
  const since = {
    after: captured.snapshot,
    released,
    cause: cause.by === "specweave" ? { by: "user" as const } : cause,
  };
  // Mostly the last step has seen the present.
  await history.transaction.mayHold(captured.snapshot);
  const { found } = state.baseline || state.unfinished.length > 0
    ? await lossesSince(since, { history, state })
    : { found: [] };
  const placed = (loss: Loss): OpenLoss[] => {
    const [stepBefore, stepAfter] = [loss.before, loss.after].map((order) =>
      history.journal?.log.at(order)
    );
    return stepBefore && loss.work.length > 0 ? [{ ...loss, scene, stepBefore, stepAfter }] : [];
  };
  for (const { before, work } of found) {
    yield* placed({ key: 0, before: before.order, after: 0, at, cause: since.cause, work });
  }
  for (const record of state.losses.toReversed().filter((record) => all || isOpen(record))) {
    const loss = await readLoss(record.key, scene);
    const isClosed = (work: LostWork) =>
      EVERYTHING in record.closed || Object.hasOwn(record.closed, keyOf(work));
    if (loss) yield* placed({ ...loss, work: loss.work.filter((work) => all || !isClosed(work)) });
  }
}

/** The loss without the work that is back by now; `undefined` if nothing real is left of it. */
export async function stillMissing(loss: OpenLoss): Promise<OpenLoss | undefined> {
  if (!loss.stepAfter) return loss;
  const { history, present: { captured } } = loss.scene;
  const files = loss.work.filter((work): work is LostFile => work.kind === "file");
  const back = await filesBack(files, loss);
  const refs = new Set<string>();
  const before = files.length < loss.work.length
    ? await tryReadJson<Snapshot>(history.transaction, loss.stepBefore.snapshot)
    : undefined;
  for (const part of before?.repositories.filter(({ git }) => git) ?? []) {
    const now = partAt(captured.snapshot, part.prefix);
    const lost: LostWork[] = now?.git
      ? await findLostRefs({ before: part, after: now, history })
      : loss.work.filter((work) => work.kind !== "file" && work.prefix === part.prefix);
    for (const work of lost) refs.add(keyOf(work));
  }
  const work = loss.work.filter((work) =>
    work.kind === "file" ? !back.has(work) : refs.has(keyOf(work))
  );
  if (work.some((one) => one.kind !== "file" || !one.isTrivial)) return { ...loss, work };
}

async function filesBack(
  files: LostFile[],
  { scene: { history, present: { captured } }, stepBefore }: OpenLoss,
): Promise<Set<LostFile>> {
  const { snapshot } = captured;
  const own = ownFiles(snapshot);
  const committed = new Map<GitPath, { oid: string }[]>();
  for (
    const [part, group] of Map.groupBy(
      files.filter(({ isPrivate }) => !isPrivate),
      ({ path }) => partHolding(snapshot, path),
    )
  ) {
    // The commit that the work was done on does not have it.
    const isAtBase = part.prefix === "" && part.head === stepBefore.head;
    const commits = [
      isAtBase ? [] : part.head ?? [],
      part.others?.stashes.flatMap(({ oid }) => [oid, `${oid}^3`]) ?? [],
      part.others?.tips ?? [],
    ].flat();
    const paths = group.map(({ path }) => path.slice(part.prefix.length));
    for (
      const [path, versions] of await versionsIn(commits, { reader: history.reader(part), paths })
    ) committed.set(part.prefix + path, versions);
  }
  const changes = new Map(allChanges(snapshot));
  const laterOf = (
    { path }: LostFile,
  ) => [own.get(path), ...changes.get(path)?.staged ?? [], ...committed.get(path) ?? []];
  const back = await filesThatAreBack(files, { history, snapshot, laterOf });
  const unseen = files.filter((file) => file.isPrivate && !own.has(file.path) && !back.has(file));
  if (unseen.length === 0) return back;
  // No save looks at a file outside once its call is over.
  const found = await captured.job.files.read(
    await captured.job.files.inspect(unseen.map(({ path }) => path)),
    "sha1",
  );
  const isSame = ({ path, lost }: LostFile) =>
    (found.get(path) as { oid?: string } | undefined)?.oid === lost.oid;
  return back.union(new Set(unseen.filter(isSame)));
}
