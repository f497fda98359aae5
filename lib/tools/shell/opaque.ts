import { destroyerOf } from "./destroyers.ts";
import { mayBeReader } from "./readers.ts";

/** No quote, expansion, comment or redirection, so that each word is what it looks like. */
const BARE_WORDS = /^[\w ./:=@,+|&;-]*$/;
const PROGRAM = /(?<=(?:^|[|&;]) *)[\w./-]+(?= |$)/g;
/** A longer line is not worth a second look. */
const MAX_LENGTH = 500;

/** Whether a line such as `npm test 2>&1 | tail` plainly may write, and names nothing that it destroys. */
export function isOpaque(line: string): boolean {
  const words = line.replace(/ 2>&1(?=[ |&;]|$)/g, " ");
  return line.length <= MAX_LENGTH && BARE_WORDS.test(words) &&
    (words.match(PROGRAM) ?? []).some((program) => !mayBeReader(program)) &&
    !words.split(/[ |&;]+/).some(destroyerOf);
}
