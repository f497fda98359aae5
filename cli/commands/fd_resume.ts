import { describeWaves } from "../../lib/frameworks/flowdeck/describe.ts";
import { readResumePoint } from "../../lib/frameworks/flowdeck/resume.ts";
import { requireWorkspace } from "../../lib/frameworks/flowdeck/workspace.ts";
import { tildePath } from "../../lib/system/home.ts";
import { count } from "../../lib/system/text.ts";
import { formatAge } from "../../lib/system/units.ts";
import { defineCommand } from "../command.ts";
import { errorLines, styled, table } from "../output.ts";

export default defineCommand({
  summary: "Show where the plan stands and what is next",
  details: "Reads checkpoint.json, or else STATE.md alone. Exits 1 if there are blockers.",
  flags: {},
  example: "",
  run({ directory }) {
    const point = readResumePoint(requireWorkspace(directory));
    const { source, savedAt, planPath, worktrees, blockers } = point;
    const rows = {
      Source: source + (savedAt && Date.parse(savedAt) ? `, saved ${formatAge(savedAt)}` : ""),
      Project: point.project,
      Topic: point.topic,
      Command: source === "checkpoint.json" && `${point.command}, ${point.stage}`,
      Status: point.stateStatus,
      Progress: describeWaves(point),
      Worktrees: worktrees.join(", "),
      Plan: planPath && tildePath(planPath),
      Next: point.next,
    };
    const message = `Cannot carry on: ${count(blockers.length, "blocker")}`;
    const hint = "Once cleared, remove them from STATE.md and run `specweave fd-checkpoint`";
    return {
      json: point,
      lines: [
        ...table(
          Object.entries(rows).flatMap(([label, value]) => value ? [[`${label}:`, value]] : []),
        ),
        ...blockers.map((blocker) => [styled("red", "Blocker: "), blocker]),
      ],
      messages: blockers.length > 0 ? errorLines({ message, hint }) : [],
      exitCode: blockers.length > 0 ? 1 : 0,
    };
  },
});
