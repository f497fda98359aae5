import { handleHook } from "../lib/auto/hook.ts";
import { readStdinObject } from "../lib/system/stdin.ts";

/** Answers a tool's hook. Nothing may reach the tool: output or an exit code would reach the model. */
export async function runHook(options: { limitHit: boolean }): Promise<void> {
  // Each missing file is an error. With the module's top level on the stack, V8 would parse the
  // whole bundle again for its trace.
  await Promise.resolve();
  try {
    const { value } = readStdinObject();
    if (value) await handleHook(value, options);
  } catch {
    // What could be recorded for `status` has been.
  }
  // Neither a git that hangs nor Deno's own tidying may hold the tool up.
  Deno.exit();
}
