import type { GitPath } from "../../git/git_path.ts";
import { keyOf, type Loss, type LostFile } from "../../snapshot/loss.ts";
import { type FileEntry, partHolding, type Snapshot } from "../../snapshot/snapshot.ts";
import type { Comparison } from "../compare.ts";
import { EVERYTHING, isOpen, type LossRecord, type Review } from "../review_state.ts";
import type { WorktreeHistory } from "../worktree_history.ts";
import { hasWorkOf } from "./find_lost_files.ts";
import { withTexts } from "./read_texts.ts";

/**
 * A step is compared with the newest losses of its files, until it has gone through so many. Otherwise
 * each loss would slow every later step. The older ones are compared with the present when listed, and
 * so is one that is too large to hold in memory beside a step.
 */
const MOST_COMPARED = { losses: 20, pieces: 2000, piecesOfOne: 10_000 };

/** A recorded loss; `undefined` if its record is gone or damaged. */
export async function readLoss(
  key: number,
  { history, result }: { history: WorktreeHistory; result: Review },
): Promise<Loss | undefined> {
  return result.losses.get(key) ?? await history.journal?.recall<Loss>(`loss-${key}`);
}

/** Notes which earlier losses a change has brought back, or by reversing a recovery opened again. */
export async function closeLosses(
  { comparison, paths }: { comparison: Comparison; paths: Set<GitPath> },
  { history, result }: { history: WorktreeHistory; result: Review },
): Promise<void> {
  const { losses, baseline } = result.state;
  const purpose = baseline?.purpose;
  const closer = purpose ? baseline.id : "";
  const differences = [...comparison.parts.flatMap(({ files }) => files), ...comparison.private];
  const now = new Map(differences.map(({ path, to }) => [path, to]));
  for (const record of losses) {
    if (purpose?.command === "restore") reopen(record, purpose.id);
    // A loss that `recover` was the first to see has the key 0 there, and is recorded on its safety save.
    const key = Math.floor(record.key) === baseline?.order ? 0 : record.key;
    const recovered = purpose?.command === "recover" ? purpose.losses[key] ?? [] : [];
    for (const piece of recovered) record.closed[piece] = closer;
    if (recovered.length >= record.size) record.closed = { [EVERYTHING]: closer };
  }
  const concerned = losses.filter((record) =>
    isOpen(record) && record.size <= MOST_COMPARED.piecesOfOne &&
    record.paths.some((path) => paths.has(path) && now.get(path))
  );
  const recordOf = new Map<LostFile, LossRecord>();
  let pieces = 0;
  for (const record of concerned.slice(-MOST_COMPARED.losses).reverse()) {
    for (const one of (await readLoss(record.key, { history, result }))?.work ?? []) {
      if (one.kind === "file" && now.get(one.path)) recordOf.set(one, record);
    }
    if ((pieces += record.size) >= MOST_COMPARED.pieces) break;
  }
  const back = await filesThatAreBack([...recordOf.keys()], {
    history,
    snapshot: comparison.after,
    laterOf: ({ path }) => [now.get(path)],
  });
  for (const file of back) recordOf.get(file)!.closed[keyOf(file)] ??= closer;
  for (const record of concerned) {
    if (!isOpen(record) && record.size > 1) record.closed = { [EVERYTHING]: closer };
  }
}

/** Those of the lost files whose work one of their later versions has. */
export async function filesThatAreBack(
  files: LostFile[],
  { history, snapshot, laterOf }: {
    history: WorktreeHistory;
    snapshot: Snapshot;
    laterOf(file: LostFile): (Pick<FileEntry, "oid"> | undefined)[];
  },
): Promise<Set<LostFile>> {
  const others = (file: LostFile) =>
    laterOf(file).filter((later) =>
      later && later.oid !== file.left?.oid && later.oid !== file.base?.oid
    );
  const isExact = (file: LostFile) => others(file).some((later) => later!.oid === file.lost.oid);
  const back = new Set(files.filter(isExact));
  const doubtful = files.filter((file) => !back.has(file) && others(file).length > 0);
  for (
    const [part, group] of Map.groupBy(
      doubtful,
      (file) => file.isPrivate ? undefined : partHolding(snapshot, file.path),
    )
  ) {
    const reader = part ? history.reader(part) : history.transaction.reader("sha1");
    for await (
      const [file, texts] of withTexts(group, {
        reader,
        versionsOf: (file) => [file.lost, file.base, ...others(file)],
      })
    ) {
      if (others(file).some((later) => hasWorkOf(file, { later, texts, share: 0.9 }))) {
        back.add(file);
      }
    }
  }
  return back;
}

function reopen(record: LossRecord, safetyId: string): void {
  record.closed = Object.fromEntries(
    Object.entries(record.closed).filter(([, closer]) => closer !== safetyId),
  );
}
