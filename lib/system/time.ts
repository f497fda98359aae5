/** A longer timer would fire at once. */
const MAX_TIMER = 2 ** 31 - 1;

/** Does something after a time, unless the result is disposed of first. */
export function after(milliseconds: number, action: () => void): Disposable {
  // The first `setTimeout` loads Node's timers, which takes a third as long as Deno's own start.
  const timer = AbortSignal.timeout(Math.min(Math.max(0, Math.ceil(milliseconds)), MAX_TIMER));
  timer.addEventListener("abort", action);
  return { [Symbol.dispose]: () => timer.removeEventListener("abort", action) };
}

/** Waits. */
export function delay(milliseconds: number): Promise<void> {
  return new Promise((resolve) => after(milliseconds, () => resolve()));
}

/** Waits for work, but no longer than `milliseconds`, and says whether it is still going on. */
export async function outlasts(work: Promise<unknown>, milliseconds: number): Promise<boolean> {
  const { promise: late, resolve } = Promise.withResolvers<boolean>();
  using _timer = after(milliseconds, () => resolve(true));
  return await Promise.race([work.then(() => false), late]);
}
