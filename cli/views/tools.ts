import { PROGRAM_FROM_HOME } from "../../lib/store/program.ts";
import { formatAge } from "../../lib/system/units.ts";
import type { Status, ToolStatus } from "../../lib/install/wiring/status.ts";
import type { Moment } from "../../lib/tools/event.ts";
import { type Line, runnable, type Style, styled, table, warningLine } from "../output.ts";

/** In the order of a session. */
const MOMENT_WORDS: Record<Moment, string> = {
  "session-start": "start",
  prompt: "prompt",
  "before-call": "before call",
  "after-call": "after call",
  interrupt: "interrupt",
  "subagent-end": "subagent end",
  turn: "turn",
  limit: "failure",
  "session-end": "end",
};

/** A warning where the hooks name a program that is not there. */
export function notInstalledLine({ enabled, installed }: Status): Line {
  return enabled && !installed &&
    warningLine(`nothing is saved until ${PROGRAM_FROM_HOME} exists: run install.ts`);
}

/** Each tool's state and last save, and under it when it saves, what is wrong and the fix. */
export function toolLines(tools: ToolStatus[]): Line[] {
  const rows = table(tools.map(({ title, state, lastSave }) => {
    const style: Style = state === "ok" ? "green" : state === "absent" ? "dim" : "yellow";
    const saved = lastSave
      ? `saved ${formatAge(lastSave)}`
      : state === "absent"
      ? "not installed"
      : "nothing saved yet";
    return [`  ${title}`, [style, state], saved];
  }));
  return tools.flatMap(({ detail, fix, moments }, at) => [
    rows[at],
    moments.length > 0 && styled("dim", `    saves at: ${describeMoments(moments)}`),
    detail !== undefined && `    ${detail}`,
    fix !== undefined && ["    ", styled("cyan", "fix: "), runnable(fix)],
  ]);
}

function describeMoments(moments: Moment[]): string {
  return Object.entries(MOMENT_WORDS).filter(([moment]) => moments.includes(moment as Moment))
    .map(([, words]) => words).join(", ");
}
