// Which files a call aimed at, as its step records them.
import { displayPath, type GitPath, within } from "../git/git_path.ts";
import type { CallRecord, StepEvent } from "../snapshot/step.ts";

interface Saving {
  event: StepEvent;
  targets?: readonly GitPath[] | undefined;
}

/** A step is one line of a log, so of more targets than this it records none. */
const MOST_RECORDED = 50;

/** A save's request whose call, if it is about to run, has its targets on record. */
export function withCallTargets<T extends Saving>(
  request: T,
  { isLate = request.event.byWorker }: { isLate?: boolean | undefined } = {},
): T {
  const { event, targets = [] } = request;
  // A late save has none either where there was no time to work them out.
  const isKnown = targets.length > 0 ? targets.length <= MOST_RECORDED : !isLate;
  if (event.trigger !== "before-call" || !event.call || !isKnown) return request;
  return { ...request, event: { ...event, call: { ...event.call, targets: [...targets] } } };
}

/** Whether a call is of a tool that can change only the files that it names. */
export function isEdit({ kind }: CallRecord): boolean {
  return kind === "write" || kind === "edit";
}

/** A test for paths that are or lie in one of the targets, however a disk may spell them. */
export function among(targets: GitPath[]): (path: GitPath) => boolean {
  const folded = (path: GitPath) => displayPath(path).normalize().toLowerCase();
  const isWithin = within(targets.map(folded));
  return (path) => isWithin(folded(path));
}

/** A test for the paths that any of some calls aimed at. Without targets on record, the name decides. */
export function aimedAtBy(calls: CallRecord[]): (path: GitPath) => boolean {
  const isTarget = among(calls.flatMap(({ targets = [] }) => targets));
  const texts = calls.flatMap(({ targets, text }) => targets ? [] : text);
  return (path) => {
    const name = RegExp.escape(displayPath(path).split("/").at(-1)!);
    const asWord = new RegExp(String.raw`(^|[\s"'=>/\\])${name}($|[\s"';&|),])`);
    return isTarget(path) || texts.some((text) => asWord.test(text));
  };
}
