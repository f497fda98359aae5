// The entry point of `save`, under its short name.
import command from "./commands/checkpoint_save.ts";
import { runCommand } from "./run_command.ts";

const code = await runCommand(Deno.args.slice(1), { call: "specweave save", command });
// Saving may have set the code that asks the launcher for a worker.
Deno.exit(code || Deno.exitCode);
