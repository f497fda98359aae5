// Takes changes back one run of steps at a time, newest first, merging each into the present.
import type { Capture } from "../capture/capture.ts";
import { withSafetyCopies } from "../capture/safety_copies.ts";
import { displayPath, type GitPath, within } from "../git/git_path.ts";
import { mergeFiles } from "../restore/merge_files.ts";
import { planRestore } from "../restore/plan.ts";
import type { Plan } from "../restore/plan_types.ts";
import { movesOf, noWishes, type Wishes, withWishes } from "../restore/target.ts";
import { stateOf } from "../snapshot/path_state.ts";
import { allChanges, locate } from "../snapshot/snapshot.ts";
import type { Step } from "../snapshot/step.ts";
import { exists } from "../system/files.ts";
import { listSome } from "../system/text.ts";
import { aimedAtBy, isEdit } from "./call_targets.ts";
import type { Undoable } from "./choose_undo.ts";
import { withRepair } from "./plan_checkpoint.ts";
import { capturePresent, type Present } from "./present.ts";
import { hideIgnored, uncoveredBy, type Wishing } from "./recover_ignored.ts";
import type { Review } from "./review_state.ts";
import { type Edit, type Edits, readEdits } from "./undo_edits.ts";
import { wishForHead } from "./undo_head.ts";
import { mergePrivateEdits, sortPrivateEdits } from "./undo_private_files.ts";
import { wishForOtherRefs } from "./undo_refs.ts";
import type { Context, WorktreeHistory } from "./worktree_history.ts";

interface Undoing extends Undoable {
  history: WorktreeHistory;
  result: Review;
  present: Present;
  paths: GitPath[] | undefined;
}

/** An undo, worked out. */
export interface UndoPlan {
  plan: Plan;
  /** The files in which later edits clash with it. The plan has their earlier version. */
  clashes: GitPath[];
  warnings: string[];
}

const DOUBTFUL = "it may have been there before, since not all files are saved here";

/** Plans an undo. */
export function planUndo(context: Context, undoing: Undoing): Promise<UndoPlan> {
  const { history, present, steps, allSteps, paths } = undoing;
  const id = steps.at(-1)!.id;
  return withRepair({ history, id }, async () => {
    const { root, snapshot: { partial: isPartial } } = present.captured;
    const edits = await readEdits({ ...undoing, isPartial });
    const isAsked = within(paths ?? [""]);
    const files = edits.files.filter(({ path }) => isAsked(path));
    const isAimedAt = aimedAtBy([
      ...steps.flatMap(({ change }) => change?.call ?? []),
      ...allSteps.flatMap(({ trigger, call }) => trigger === "before-call" && call || []),
    ]);
    const { chains, spared } = sortPrivateEdits(edits.private.filter(({ path }) => isAsked(path)), {
      root,
      mayRewind: (path) => paths?.includes(path) || isAimedAt(path),
    });
    const edited = files.map(({ path }) => path);
    const seen = isPartial ? await capturePresent(history, { runFilters: true, edited }) : present;
    const captured = await withSafetyCopies(seen.captured, {
      paths: edited,
      privatePaths: chains.flat().flatMap((edit) => [edit, ...edit.logs]).map(({ path }) => path),
    });

    const wishes = noWishes();
    const clashes = await wishForFiles(files, { context, history, captured, wishes });
    const unseen = await mergePrivateEdits(chains, { captured, history });
    const warnings = [
      ...doubtsAbout(undoing, edits),
      ...paths ? [] : await wishForHead(edits.runs, { ...undoing, wishes }),
      ...paths
        ? []
        : await wishForOtherRefs(edits.runs, { ...undoing, wishes, returning: unseen.wanted }),
    ];
    const state = {
      history,
      captured,
      wishes,
      privateFiles: unseen.wanted,
      beside: [] as Wishing["beside"],
    };
    const planned = () => planWishes(context, { ...state, id, isPartial });
    let plan = await planned();
    const missing = unseen.wanted.keys().filter((path) => !exists(locate(root, path)));
    // Only a plan tells which rules git will have.
    if (await hideIgnored(plan, { state, wereIgnored: new Set(missing) })) plan = await planned();
    warnings.push(...exposures(state.beside, await uncoveredBy(plan)));
    const doubtful = new Set(edits.doubtful.filter(isAsked)).difference(plan.steps);
    plan.spared.push(...spared, ...Array.from(doubtful, (path) => ({ path, reason: DOUBTFUL })));
    return { plan, clashes: [...clashes, ...unseen.clashes], warnings };
  });
}

async function planWishes(
  context: Context,
  { history, captured, wishes, privateFiles, id, isPartial }: Wishing & {
    id: string;
    isPartial: boolean;
  },
): Promise<Plan> {
  const target = await withWishes(captured.snapshot, {
    wishes,
    readerFor: (part) => history.reader(part),
  });
  // Each file to delete is known to be new, however few of the others are saved here.
  const skipped = target.skipped.filter(({ path }) => !isPartial || path !== "");
  return await planRestore({ ...target, skipped }, {
    captured,
    id,
    growing: context.extensions.growing,
    moves: movesOf(wishes, captured.snapshot.repositories),
    mayReplace: (path) => wishes.files.has(path),
    privateFiles,
  });
}

/** Warnings of the ignored files whose rules are gone. */
function exposures(moved: Wishing["beside"], uncovered: GitPath[]): string[] {
  const names = listSome(uncovered.map(displayPath), 5);
  return [
    ...moved.map(([path, copy]) =>
      `${displayPath(path)} is no longer ignored, so it comes back as ${displayPath(copy)}`
    ),
    ...uncovered.length > 0 ? [`with this, git no longer ignores ${names}`] : [],
  ];
}

/** Merges each edit's earlier version into the present, and gives the files where that clashes. */
async function wishForFiles(
  edits: Edit[],
  { context, history, captured, wishes }: {
    context: Context;
    history: WorktreeHistory;
    captured: Capture;
    wishes: Wishes;
  },
): Promise<Set<GitPath>> {
  const changes = new Map(allChanges(captured.snapshot));
  const clashes = new Set<GitPath>();
  const presentAt = (path: GitPath) =>
    wishes.files.has(path) ? wishes.files.get(path) : stateOf(changes.get(path)).file;
  // A file's edits build on each other, so each round takes one of every file's.
  const chains = [...Map.groupBy(edits, ({ path }) => path).values()];
  for (let round: Edit[]; (round = chains.flatMap((chain) => chain.shift() ?? [])).length > 0;) {
    const files = round.map(({ path, from, to, part }) => {
      const wanted = context.extensions.growing.includes(path) ? presentAt(path) : from;
      return { path, part, base: to, present: presentAt(path), wanted };
    });
    for (const [{ path, wanted }, merged] of await mergeFiles(files, history)) {
      if (merged === "clash") clashes.add(path);
      wishes.files.set(path, merged === "clash" ? wanted : merged);
    }
    await history.transaction.flush();
  }
  return clashes;
}

/** Warnings of other people's work that may be taken for the turn's. */
function doubtsAbout({ steps }: Undoable, { otherTools }: Edits): string[] {
  const isFoundAtPrompt = ({ trigger, change }: Step) =>
    trigger === "prompt" && change?.call && !isEdit(change.call);
  const isOwnTurns = ({ turn, change }: Step) => turn === change?.turn;
  const [first, last] = [steps[0]!, steps.at(-1)!];
  return [
    ...otherTools.values().map((tool) =>
      `another ${tool} session wrote here during that turn; what is known to be its work stays`
    ),
    ...isFoundAtPrompt(first) && isOwnTurns(first) && first.byWorker
      ? ["the save at its prompt was late, so edits just before that count as the turn's"]
      : [],
    ...isFoundAtPrompt(last) && !isOwnTurns(last)
      ? ["its last call was not seen to end, so edits before the next prompt count as that call's"]
      : [],
  ];
}
