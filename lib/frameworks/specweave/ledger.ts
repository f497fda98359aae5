import * as z from "zod";
import { readText } from "../../system/files.ts";
import { parseJson } from "../../system/json.ts";
import { readStrict } from "../../system/read_strict.ts";
import { linesOf } from "../../system/text.ts";
import type { Increment } from "./project.ts";

const text = z.catch(z.optional(z.string()), undefined);
const LedgerEvent = z.object({
  /** The task, or `*`. */
  t: z.string(),
  e: z.enum([
    ...["claim", "done", "release", "block", "skip"] as const,
    ...["note", "session", "handoff", "pickup", "wait", "accept-skip"] as const,
  ]),
  by: z.string(),
  at: z.string().check(z.refine((time) => !Number.isNaN(Date.parse(time)))),
  note: text,
  evidence: text,
  /** Our addition: it tells two sessions of one tool on one machine apart. */
  session: text,
});
export type LedgerEvent = z.output<typeof LedgerEvent> & {
  /** The other worktree whose ledger it was read from. Never written. */
  worktree?: string | undefined;
};

/** Where an increment's events are. */
export function ledgerPath({ folder }: Increment): string {
  return `${folder}/ledger.jsonl`;
}

/** An increment's events in the order that decides them, and how many lines are not events. */
export function readLedger(increment: Increment): { events: LedgerEvent[]; malformed: number } {
  const lines = linesOf(readStrict(ledgerPath(increment), { lossy: true }) ?? "").filter((line) =>
    line.trim()
  );
  const events = lines.flatMap((line) => LedgerEvent.safeParse(parseJson(line)).data ?? []);
  return { events: inOrder(events), malformed: lines.length - events.length };
}

/** Events by time, then by author, then as they stand. */
export function inOrder(events: LedgerEvent[]): LedgerEvent[] {
  const byAuthor = (a: string, b: string) => a < b ? -1 : a > b ? 1 : 0;
  return events.toSorted((a, b) => Date.parse(a.at) - Date.parse(b.at) || byAuthor(a.by, b.by));
}

/** The text that adds events to a ledger, after ending any torn last line. */
export function appendText(increment: Increment, events: LedgerEvent[]): string {
  const isTorn = /[^\n]$/.test(readText(ledgerPath(increment))?.slice(-1) ?? "");
  const lines = events.map(({ t, e, by, at, worktree: _, ...rest }) =>
    `${JSON.stringify({ t, e, by, at, ...rest })}\n`
  );
  return (isTorn ? "\n" : "") + lines.join("");
}

/** Adds events in one write. Hold the increment's lock if they depend on what was read. */
export function appendEvents(increment: Increment, events: LedgerEvent[]): void {
  Deno.writeTextFileSync(ledgerPath(increment), appendText(increment, events), { append: true });
}

/** Now, or just after the last of `earlier` if a clock is behind: events are decided by time. */
export function timeAfter(earlier: LedgerEvent[]): string {
  const last = earlier.at(-1);
  return new Date(Math.max(Date.now(), last ? Date.parse(last.at) + 1 : 0)).toISOString();
}
