// Left to itself, V8 lets garbage grow past the memory that a process may take.

/** There only under the program's own V8 flags. */
const collect = (globalThis as { gc?: (options?: { type: "minor" }) => void }).gc;

const MOST_SPENT = 4 * 2 ** 20;
/** A collection takes time, which is dearer where somebody is waiting. */
const MANY_FILES = { atLeisure: 1000, inHaste: 8000 };
let spent = 0;

/**
 * Says that so many bytes of buffers will soon be garbage. V8 frees buffers only along with small
 * objects, and code that streams makes few of those.
 */
export function noteSpentBuffers(size: number): void {
  if ((spent += size) < MOST_SPENT) return;
  spent = 0;
  collect?.({ type: "minor" });
}

/** Says that a piece of work on so many files is over, and another is about to begin. */
export function noteSpentWork(files: number, pace: keyof typeof MANY_FILES = "atLeisure"): void {
  if (files >= MANY_FILES[pace]) collect?.();
}
