// The entry point of the commands that bring work back, under their short names.
import restore from "./commands/checkpoint_restore.ts";
import recover from "./commands/recover.ts";
import undo from "./commands/undo.ts";
import { runCommand } from "./run_command.ts";

const [name, ...args] = Deno.args;
const command = { recover, restore, undo }[name as "recover" | "restore" | "undo"];
Deno.exit(await runCommand(args, { call: `specweave ${name}`, command }));
