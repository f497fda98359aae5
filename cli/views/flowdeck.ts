import type { FdCheckpointResult } from "../../lib/frameworks/flowdeck/checkpoint.ts";
import { tildePath } from "../../lib/system/home.ts";
import type { Report } from "../command.ts";
import { type Line, warningLine } from "../output.ts";

/** The report of a command that wrote checkpoint.json; its JSON is that file. */
export function checkpointReport(
  { checkpoint, damagedCopy }: FdCheckpointResult,
  lines: Line[],
): Report {
  const messages = [
    damagedCopy &&
    warningLine(`checkpoint.json was damaged; it is kept as ${tildePath(damagedCopy)}`),
  ];
  return { json: checkpoint, lines, messages };
}
