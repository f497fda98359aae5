// Prompts and progress. Each loads dax only once there is a person to show it to.
import { canAsk } from "../lib/system/can_ask.ts";
import { Failure } from "../lib/system/failure.ts";
import { isFancy } from "./output.ts";

const PROGRESS_DELAY = 300;

/** Asks before going on. No, or nobody to ask, is a failure. */
export async function confirm(question: string, { action }: { action: string }): Promise<void> {
  if (!canAsk()) {
    throw new Failure(
      `Cannot ${action} without asking, and there is no terminal. Nothing was changed`,
      {
        hint: "Add --yes",
      },
    );
  }
  const { $ } = await import("dax");
  if (!await $.maybeConfirm(question, { default: false })) throw cancelled();
}

/** Lets the user choose a row, and gives its position. */
export async function pick(
  message: string,
  { rows, initial }: { rows: string[]; initial: number },
): Promise<number> {
  const { $ } = await import("dax");
  const choice = await $.maybeSelect({ message, options: rows, initialIndex: initial });
  if (choice === undefined) throw cancelled();
  return Number(choice);
}

/** Shows a spinner while work that turns out to be long goes on. */
export async function withProgress<T>(message: string, work: () => Promise<T>): Promise<T> {
  if (!isFancy(Deno.stderr)) return await work();
  let spinner: Promise<{ finish(): void }> | undefined;
  const timer = setTimeout(
    () => spinner = import("dax").then(({ $ }) => $.progress(message)),
    PROGRESS_DELAY,
  );
  try {
    return await work();
  } finally {
    clearTimeout(timer);
    (await spinner)?.finish();
  }
}

/** Runs work that has to end in good order: Ctrl-C aborts its signal, and does not end the process. */
export async function interruptible<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const abort = () => controller.abort(cancelled());
  const signals = Deno.build.os === "windows"
    ? ["SIGINT"] as const
    : ["SIGINT", "SIGTERM"] as const;
  for (const signal of signals) Deno.addSignalListener(signal, abort);
  try {
    return await work(controller.signal);
  } finally {
    for (const signal of signals) Deno.removeSignalListener(signal, abort);
  }
}

/** The failure for a no, or an Escape. */
export function cancelled(): Failure {
  return new Failure("Cancelled. Nothing was changed", { bare: true });
}
