// Stands in for a git that hangs. It notes its console, and holds a lock for as long as it lives.
import { describeConsole } from "./kernel.ts";

const note = `${Deno.args[0]}/${Deno.pid}`;
Deno.openSync(`${note}.lock`, { write: true, create: true }).lockSync(true);
Deno.writeTextFileSync(`${note}.tmp`, JSON.stringify(describeConsole()));
Deno.renameSync(`${note}.tmp`, `${note}.json`);
setTimeout(() => {}, 60_000);
