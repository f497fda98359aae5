import { Failure } from "../system/failure.ts";
import { oneLine } from "../system/text.ts";
import { formatAge } from "../system/units.ts";
import type { HandoffState, HandoffSummary } from "./pickup_types.ts";
import type { Surveyed } from "./survey_handoffs.ts";

interface Options {
  id: string | undefined;
  /** The checkout's. */
  branch: string | null;
  /** The last handoff that this worktree pushed or picked up. */
  last: string | undefined;
  /** The command that picks up one by its id. */
  commandFor(commit: string): string;
}

/** The handoff that a pickup is about. It need not be one that waits. */
export function chooseHandoff(handoffs: Surveyed[], options: Options): Surveyed | undefined {
  const { id, branch, last, commandFor } = options;
  const inState = (...states: HandoffState[]) =>
    handoffs.filter(({ state }) => states.includes(state));
  const waiting = inState("waiting");
  const on = (name: string | null) => (one: Surveyed) => one.branch === name;
  const choices = id !== undefined
    ? [
      handoffs.filter(({ commit }) => commit.startsWith(id.toLowerCase())),
      inState("unfinished", "waiting", "taken").filter(on(id)),
      handoffs.filter(on(id)),
    ]
    : [
      inState("unfinished"),
      waiting.filter(on(branch)),
      waiting.filter(({ replaces }) => replaces !== undefined && replaces === last),
      inState("taken").filter(on(branch)).slice(0, 1),
      waiting,
      inState("taken").slice(0, 1),
      handoffs.slice(0, 1),
    ];
  const [chosen, ...rivals] = choices.find((choice) => choice.length > 0) ?? [];
  if (rivals.length === 0 && (chosen || id === undefined)) return chosen;
  const listed = chosen ? [chosen, ...rivals] : handoffs;
  const cause = chosen ? "several are waiting" : `none has the id ${id}`;
  const lines = listed.map((one) => `\n  ${describeHandoff(one)}`);
  throw new Failure(`Cannot choose a handoff: ${cause}${lines.join("")}`, {
    hint: listed[0]
      ? `Name one, as in \`${commandFor(listed[0].commit)}\``
      : "Run `specweave handoff` where the work is, then pick up without an id",
  });
}

/** One line: id, branch, sender, age and reason. */
export function describeHandoff({ commit, branch, by, at, reason }: HandoffSummary): string {
  const what = `${commit.slice(0, 7)} ${branch ?? "(detached)"} from ${by}, ${formatAge(at)}`;
  return oneLine(reason ? `${what}: ${reason}` : what, 160);
}

/** A handoff without its content. */
export function summaryOf({ commit, branch, by, at, reason, state }: Surveyed): HandoffSummary {
  return { commit, branch, by, at, reason, state };
}
