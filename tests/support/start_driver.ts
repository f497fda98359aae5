// Starts a tool as `continue` does: start_driver.ts TOOL PROMPT_FILE [ARG...]
import { startTool } from "../../lib/tools/start_tool.ts";

const [name, promptFile, ...args] = Deno.args;
const prompt = Deno.readTextFileSync(promptFile);
Deno.exit(await startTool(name, { prompt, promptFile, args, directory: Deno.cwd() }));
