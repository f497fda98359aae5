/** All commands get the same, since V8 throws away compiled code that was cached under others. */
const V8_FLAGS = [
  // By default garbage piles up to twice a worker's memory limit.
  "--max-semi-space-size=4",
  "--heap-growing-percent=20",
  "--no-incremental-marking",
  "--expose-gc",
  "--memory-saver-mode",
  // The best compiler takes megabytes for a long function, and pays off only for short loops.
  "--max-optimized-bytecode-size=400",
  // With less room from the start, even a small save would stop to collect garbage.
  "--min-semi-space-size=4",
  "--initial-old-space-size=16",
  // A function that is compiled at its first call misses Deno's cache, which adds a fifth to a save.
  "--no-lazy",
  // Each missing file is an error, for whose trace V8 would parse the functions on the stack again.
  "--no-enable-lazy-source-positions",
  // A hook is over before helper threads, or machine code for what runs a few times, pay off.
  "--no-parallel-scavenge",
  "--no-sparkplug",
  "--regexp-tier-up-ticks=20",
];

/** How Deno runs the program in either form. There is no network permission. */
export const RUNTIME_FLAGS: readonly string[] = [
  "--allow-read",
  "--allow-write",
  "--allow-env",
  "--allow-run",
  "--allow-sys",
  "--deny-net",
  "--no-prompt",
  "--quiet",
  "--unstable-worker-options",
  `--v8-flags=${V8_FLAGS.join()}`,
];

/** The arguments that make a Deno run the bundle without looking at the project it starts in. */
export const RUN_ARGUMENTS: readonly string[] = [
  "run",
  "--no-config",
  "--no-lock",
  "--no-remote",
  "--no-npm",
  // Deno would read every command's file before starting any.
  "--unstable-lazy-dynamic-imports",
  ...RUNTIME_FLAGS,
];

/** The files beside `main` that it loads by name, in the source and in a bundle alike. */
export const ENTRY_POINTS = [
  "main_commands",
  "main_save_command",
  "main_bring_back",
  "main_save",
  "main_worker",
  "main_sandbox",
] as const;

/** One of those. */
export type EntryPoint = (typeof ENTRY_POINTS)[number];

/** The commands that `main_bring_back` runs. */
export const BRINGING_BACK = ["recover", "restore", "undo"] as const;

/** The address of an entry point, beside this one unless another is given. */
export function entryPoint(name: EntryPoint | "main", beside: string = Deno.mainModule): string {
  return beside.replace(/main\w*(?=\.\w+$)/, name);
}

/** What makes `Deno.execPath()` run this program: the one difference between its two forms. */
export function selfArguments(args: string[]): string[] {
  return Deno.build.standalone ? args : [...RUN_ARGUMENTS, entryPoint("main"), ...args];
}

/** This program with other arguments. */
export function selfCommand(args: string[], options: Deno.CommandOptions): Deno.Command {
  return new Deno.Command(Deno.execPath(), { ...options, args: selfArguments(args) });
}
