// V8 frees buffers only when it collects small objects, or once some 64 MB of them have piled up.
// Code that streams makes few small objects, so it has to ask.

const MOST_SPENT = 4 * 2 ** 20;

/** There only under the program's own V8 flags. */
const collect = (globalThis as { gc?: (options: { type: "minor" }) => void }).gc;
let spent = 0;

/** Says that so many bytes of buffers have been used and will soon be garbage. */
export function noteSpentBuffers(size: number): void {
  if ((spent += size) < MOST_SPENT) return;
  spent = 0;
  collect?.({ type: "minor" });
}
