import { isOpaque } from "./opaque.ts";
import type { ShellLine, ShellLineOptions } from "./parse_line.ts";

/** Reads a line. The parser is loaded only if it could tell anything. */
export async function readShellLine(line: string, options: ShellLineOptions): Promise<ShellLine> {
  if (isOpaque(line)) return { isReadOnly: false, targets: () => [] };
  return (await import("./parse_line.ts")).parseLine(line, options);
}
