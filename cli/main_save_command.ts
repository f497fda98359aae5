// The entry point of `save` and `checkpoint save`.
import command from "./commands/checkpoint_save.ts";
import { runCommand } from "./run_command.ts";

const name = Deno.args.slice(0, Deno.args.indexOf("save") + 1);
const call = ["specweave", ...name].join(" ");
const code = await runCommand(Deno.args.slice(name.length), { call, command });
// Saving may have set the code that asks the launcher for a worker.
Deno.exit(code || Deno.exitCode);
