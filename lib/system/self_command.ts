/** How Deno runs the program in either form. There is no network permission. */
export const RUNTIME_FLAGS: readonly string[] = [
  "--allow-read",
  "--allow-write",
  "--allow-env",
  "--allow-run",
  "--allow-sys",
  "--deny-net",
  "--no-prompt",
  "--unstable-worker-options",
  // By default V8 lets garbage pile up to twice a worker's memory limit.
  "--v8-flags=--optimize-for-size",
];

/** The arguments that make a Deno run the bundle without looking at the project it starts in. */
export const RUN_ARGUMENTS: readonly string[] = [
  "run",
  "--quiet",
  "--no-config",
  "--no-lock",
  "--no-remote",
  "--no-npm",
  ...RUNTIME_FLAGS,
];

/** How the installed program starts itself: the one difference between its two forms. */
export function selfCommand(args: string[], options: Deno.CommandOptions): Deno.Command {
  const prefix = Deno.build.standalone ? [] : [...RUN_ARGUMENTS, Deno.mainModule];
  return new Deno.Command(Deno.execPath(), { ...options, args: [...prefix, ...args] });
}
