import { parseDuration } from "../../lib/system/units.ts";
import { readStatus } from "../../lib/install/wiring/status.ts";
import { turnOn } from "../../lib/install/wiring/turn_on.ts";
import { defineCommand, usageError } from "../command.ts";
import { errorLines } from "../output.ts";
import { notInstalledLine, toolLines } from "../views/tools.ts";

export default defineCommand({
  summary: "Save checkpoints from the coding tools' hooks",
  details:
    `Edits your own settings for Claude Code, and for each other tool whose folder exists. Run it
    again after installing a tool. Codex runs the hooks only once you approve them there.`,
  flags: {
    every: {
      value: "TIME",
      help: "How often a finished turn rewrites current.json: 5m at first, 0 for always",
    },
    steps: { value: "on|off", help: "Whether to save around each tool call too: on at first" },
    statusline: { help: "Also take over Claude Code's status line, wrapping any that you have" },
    at: { value: "N", help: "Accepted for SpecWeave's sake; usage never decides whether to save" },
  },
  example: "--steps off",
  async run({ flags, directory }) {
    const every = flags.every === undefined ? undefined : parseDuration(flags.every);
    if (flags.every !== undefined && every === undefined) {
      throw usageError(
        `--every cannot be "${flags.every}"`,
        "Give a time with its unit, such as 90s or 5m, or 0",
      );
    }
    if (flags.steps !== undefined && !/^(on|off)$/.test(flags.steps)) {
      throw usageError(`--steps cannot be "${flags.steps}"`, "Give on or off");
    }
    const steps = flags.steps === undefined ? undefined : flags.steps === "on";
    const problems = await turnOn({ every, steps, statusLine: flags.statusline });
    const status = await readStatus(directory);
    const pace = status.steps ? "at every step" : "at every prompt and turn";
    // A file's problem is told once, as an error.
    const tools = status.tools.map((tool) =>
      problems.some(({ message }) => message === tool.detail)
        ? { ...tool, detail: undefined, fix: undefined }
        : tool
    );
    return {
      json: { ...status, problems },
      lines: [`Automatic checkpoints are on, ${pace}.`, ...toolLines(tools)],
      messages: [...problems.flatMap(errorLines), notInstalledLine(status)],
      exitCode: problems.length > 0 ? 1 : 0,
    };
  },
});
