// The entry point of the commands that bring work back, under their short names.
import type { BRINGING_BACK } from "../lib/system/self_command.ts";
import restore from "./commands/checkpoint_restore.ts";
import recover from "./commands/recover.ts";
import undo from "./commands/undo.ts";
import { runCommand } from "./run_command.ts";

const [name, ...args] = Deno.args;
const command = { recover, restore, undo }[name as (typeof BRINGING_BACK)[number]];
Deno.exit(await runCommand(args, { call: `specweave ${name}`, command }));
