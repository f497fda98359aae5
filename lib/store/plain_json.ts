// Every save reads its limits without waiting, so jsonc-parser could only be loaded by all of them.
// A test holds this to that library's answers.

/** JSON with its comments and trailing commas blanked, in one pass. What is left open stays. */
export function plainJson(text: string): string {
  const pieces: string[] = [];
  let copied = 0;
  let comma: number | undefined;
  const blank = (from: number, to: number) => {
    pieces.push(text.slice(copied, from), " ");
    copied = to;
    return pieces.length - 1;
  };
  for (let at = 0; at < text.length; at++) {
    const letter = text[at]!;
    const end = letter === "/" ? endOfComment(text, at) : at;
    if (end === undefined) break;
    if (end > at) {
      blank(at, end);
      at = end - 1;
    } else if (letter.trim()) {
      // A comma is put back once something other than a closing bracket follows it.
      if (comma !== undefined && !"]}".includes(letter)) pieces[comma] = ",";
      comma = letter === "," ? blank(at, at + 1) : undefined;
      if (letter === '"') at = closingQuote(text, at);
    }
  }
  if (comma !== undefined) pieces[comma] = ",";
  return pieces.join("") + text.slice(copied);
}

/** `undefined` if the slash begins no comment, or one that is never closed. */
function endOfComment(text: string, start: number): number | undefined {
  if (text[start + 1] === "*") {
    const close = text.indexOf("*/", start + 2);
    return close < 0 ? undefined : close + 2;
  }
  if (text[start + 1] !== "/") return;
  let end = start;
  while (end < text.length && !"\r\n".includes(text[end]!)) end++;
  return end;
}

function closingQuote(text: string, start: number): number {
  let at = start + 1;
  while (at < text.length && text[at] !== '"') at += text[at] === "\\" ? 2 : 1;
  return at;
}
