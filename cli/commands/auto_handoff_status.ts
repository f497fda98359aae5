import { settingProblem } from "../../lib/store/setting.ts";
import { readLimits } from "../../lib/store/limits.ts";
import { tildePath } from "../../lib/system/home.ts";
import { count } from "../../lib/system/text.ts";
import { formatAge, formatSize } from "../../lib/system/units.ts";
import { readStatus } from "../../lib/install/wiring/status.ts";
import { defineCommand } from "../command.ts";
import { styled, warningLine } from "../output.ts";
import { describeState, pathLines } from "../views/receipts.ts";
import { notInstalledLine, toolLines } from "../views/tools.ts";

export default defineCommand({
  summary: "Show whether checkpoints are being saved",
  flags: {},
  example: "--json",
  async run({ directory }) {
    const status = await readStatus(directory);
    const { enabled, steps, every, latest, waits, lastError, pending } = status;
    const { limits, problem } = readLimits();
    const mistake = settingProblem();
    const pace = `at every ${steps ? "step" : "prompt and turn"}; a receipt ${
      every === "0" ? "after every turn" : `every ${every}`
    }`;
    const failure = lastError &&
      `${formatAge(lastError.at)} in ${tildePath(lastError.cwd)}: ${lastError.message}`;
    return {
      json: status,
      lines: [
        [
          "Automatic checkpoints: ",
          enabled ? [styled("green", "on"), `, ${pace}`] : styled("yellow", "off"),
        ],
        `Checkpoints: ${tildePath(status.checkpointDir)} (${formatSize(status.size)} of ${
          formatSize(limits.storeSize)
        })`,
        `This worktree: ${
          latest
            ? `${latest.id}, saved ${formatAge(latest.savedAt)}, ${describeState(latest)}`
            : "no checkpoint yet"
        }`,
        ...pathLines(styled("yellow", "not saved"), latest?.skipped ?? []),
        waits &&
        `Tools waited here: ${waits.median} ms a save lately, plus the program's start${
          waits.late > 0 ? `; ${waits.late} of ${waits.count} ran out of time` : ""
        }`,
        waits?.onlyTargets &&
        [
          "  ",
          styled(
            "yellow",
            "Calls now wait only for the files that they name, and a worker saves the rest.",
          ),
        ],
        waits?.onlyTargets &&
        [
          "  ",
          styled("cyan", "fix: "),
          "Make `git status` quicker here, for one by ignoring large untracked folders",
        ],
        pending > 0 && `Waiting or under way: ${count(pending, "save")}`,
        ["Last failure: ", failure ? styled("red", failure) : "none"],
        "",
        ...toolLines(status.tools),
      ],
      messages: [
        mistake && warningLine(mistake),
        problem && warningLine(problem.message),
        notInstalledLine(status),
      ],
    };
  },
});
