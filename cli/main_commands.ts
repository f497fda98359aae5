// The entry point of every command that people run.
import { run } from "./run.ts";

Deno.exitCode = await run(Deno.args) || Deno.exitCode;
