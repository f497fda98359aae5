import { redact } from "../secrets/redact.ts";
import { PROGRAM_FROM_HOME } from "../store/program.ts";
import { oneLine } from "../system/text.ts";
import { type ChangeSummary, filesSection, gitSection, skippedSection } from "./changes.ts";

import { conversationSections } from "./conversation.ts";
import { bullets, commands, page, quote, section } from "./markdown.ts";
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
  { by, at, notes, changes, context, session }: {
    by: string;
    at: string;
    notes: HandoffNotes;
    changes: ChangeSummary;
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
    ...context,
    section("Carry on", [
      "Unless it has just been picked up, run this in a clean clone:",
      commands([`${PROGRAM_FROM_HOME} pickup`]),
    ]),
  ]);
}
