import { type Line, styled } from "../output.ts";

/** Turns the pieces of a patch into coloured lines. A line that is cut waits for the next piece. */
export function colouredPatch(): (chunk: Uint8Array) => Line[] {
  const decoder = new TextDecoder();
  let rest = "";
  let inHunk = false;
  const colour = (line: string): Line => {
    inHunk = line.startsWith("@@") || (inHunk && /^[-+ \\]/.test(line));
    if (!inHunk) return styled("bold", line);
    const style = ({ "@": "cyan", "+": "green", "-": "red" } as const)[line[0]!];
    return style ? styled(style, line) : line;
  };
  return (chunk) => {
    const lines = (rest + decoder.decode(chunk, { stream: true })).split("\n");
    rest = lines.pop()!;
    return lines.map(colour);
  };
}
