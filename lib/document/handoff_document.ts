import { redact } from "../secrets/redact.ts";
import { PROGRAM_FROM_HOME } from "../store/program.ts";
import { oneLine } from "../system/text.ts";
import { type ChangeSummary, filesSection, gitSection, skippedSection } from "./changes.ts";
import { conversationSections } from "./conversation.ts";
import { bullets, code, commands, page, quote, section } from "./markdown.ts";
import type { SessionNotes } from "../snapshot/step.ts";

/** What the person or agent who hands off has to say. */
export interface HandoffNotes {
  /** Why the work is changing hands. */
  reason?: string | undefined;
  /** Where it stands. */
  summary?: string | undefined;
  /** The next step. */
  next?: string | undefined;
  /** What has been decided and should not be reopened. */
  decisions?: string[] | undefined;
  /** A trap that the next agent should know of. */
  gotcha?: string | undefined;
}

/** These were written for the reader, so they get far more room than a transcript does. */
const MAX_LENGTH = 8000;
/** On one line, a long summary must leave room for the notes after it. */
const MAX_INLINE_LENGTH = 1000;
const MOST_IGNORED = 15;

/** The notes without their secrets. */
export async function redactNotes(
  { reason, summary, next, decisions = [], gotcha }: HandoffNotes,
): Promise<HandoffNotes> {
  const clean = (text = "") => redact(text, MAX_LENGTH);
  return {
    reason: oneLine(await clean(reason)),
    summary: await clean(summary),
    next: await clean(next),
    decisions: await Promise.all(decisions.map(clean)),
    gotcha: await clean(gotcha),
  };
}

/** Each redacted note but the reason as a line that says what it is. */
export function labelledNotes({ summary, next, decisions = [], gotcha }: HandoffNotes): string[] {
  const labelled = { summary: [summary], next: [next], decision: decisions, gotcha: [gotcha] };
  return Object.entries(labelled).flatMap(([label, texts]) =>
    texts.flatMap((text) => text ? `${label}: ${oneLine(text, MAX_INLINE_LENGTH)}` : [])
  );
}

/** All the redacted notes on one line, for a reader that does not get the document. */
export function notesLine(notes: HandoffNotes): string {
  const reason = oneLine(notes.reason ?? "", MAX_INLINE_LENGTH);
  return [reason, ...labelledNotes(notes)].filter(Boolean).join(" · ");
}

/** The sections for redacted notes. */
export function noteSections(
  { reason, summary, next, decisions = [], gotcha }: HandoffNotes,
): string[] {
  const whole = (text?: string) => text && quote(text, Infinity);
  return [
    section("Why it was handed off", [whole(reason)]),
    section("Where it stands", [whole(summary)]),
    section("Next step", [whole(next)]),
    section("Decisions", [bullets(decisions.map((decision) => oneLine(decision)))]),
    section("Watch out", [whole(gotcha)]),
  ];
}

/** The page that travels with a handoff. It names no path of this machine. */
export function renderHandoffDocument(
  { by, at, notes, changes, ignored, context, session }: {
    by: string;
    at: string;
    notes: HandoffNotes;
    changes: ChangeSummary;
    /** Paths only: their content never leaves this machine. */
    ignored: string[];
    context: string[];
    session: SessionNotes | undefined;
  },
): string {
  return page([
    `# Handoff from ${oneLine(by)}`,
    `Handed off ${at}.`,
    ...noteSections(notes),
    ...conversationSections(session),
    gitSection(changes.snapshot),
    filesSection(changes),
    skippedSection("Stayed behind", changes.snapshot.skipped),
    section("Ignored files that stayed behind", [
      bullets(ignored.slice(0, MOST_IGNORED).map(code), ignored.length - MOST_IGNORED),
    ]),
    ...context,
    section("Carry on", [
      "Unless it has just been picked up, run this in a clean clone:",
      commands([`${PROGRAM_FROM_HOME} pickup`]),
    ]),
  ]);
}
