import { PROGRAM_FROM_HOME } from "../../lib/store/program.ts";
import { formatAge } from "../../lib/system/units.ts";
import type { Status, ToolStatus } from "../../lib/install/wiring/status.ts";
import { type Line, runnable, type Style, styled, table, warningLine } from "../output.ts";

/** A warning where the hooks name a program that is not there. */
export function notInstalledLine({ enabled, installed }: Status): Line {
  return enabled && !installed &&
    warningLine(`nothing is saved until ${PROGRAM_FROM_HOME} exists: run install.ts`);
}

/** Each tool's state and last save, and under it what is wrong and how to fix that. */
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
  return tools.flatMap(({ detail, fix }, at) => [
    rows[at],
    detail !== undefined && `    ${detail}`,
    fix !== undefined && ["    ", styled("cyan", "fix: "), runnable(fix)],
  ]);
}
