import { openTransferContext } from "../../lib/frameworks/open_transfer_context.ts";
import { canAsk } from "../../lib/system/can_ask.ts";
import { Failure } from "../../lib/system/failure.ts";
import { installedTools } from "../../lib/tools/start_tool.ts";
import { continueIn, continuePrompt } from "../../lib/transfer/continue_in.ts";
import { defineCommand, usageError } from "../command.ts";
import { pick } from "../terminal.ts";
import { tellSwitch } from "../views/switch.ts";

export default defineCommand({
  summary: "Carry on in another coding tool",
  arguments: "[TOOL] [-- ARG...]",
  details:
    `Saves, passes the last working session's task claims to TOOL, and starts TOOL here with that
    session's document as its first prompt. Each ARG goes to TOOL. Nothing is pushed, and the exit
    code is TOOL's.`,
  flags: { "print": { help: "Only print the prompt" } },
  example: "codex",
  async run({ flags, args: [named], paths: args, directory }) {
    const context = await openTransferContext({ directory });
    if (flags.print) {
      const prompt = await continuePrompt(context);
      return { json: { prompt }, lines: [prompt.trimEnd()] };
    }
    const tool = named ?? await chooseTool();
    const exitCode = await continueIn(context, { tool, args, onStart: tellSwitch });
    return { json: { tool, exitCode }, lines: [], exitCode };
  },
});

async function chooseTool(): Promise<string> {
  const tools = installedTools();
  if (tools.length === 0) {
    throw new Failure("Cannot continue: no coding tool is on PATH", {
      hint: "Install one, or paste the output of `specweave continue --print` into any",
    });
  }
  if (!canAsk()) {
    const names = tools.map(({ name }) => name).join(", ");
    throw usageError("continue needs TOOL", `Choose one of: ${names}`);
  }
  const rows = tools.map(({ title }) => title);
  return tools[await pick("Continue in", { rows, initial: 0 })]!.name;
}
