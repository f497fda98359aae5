import { worktreeOf } from "../../lib/git/find_worktree.ts";
import { findProject } from "../../lib/frameworks/specweave/project.ts";
import { updateProject } from "../../lib/frameworks/specweave/update.ts";
import { defineCommand } from "../command.ts";
import { styled } from "../output.ts";

export default defineCommand({
  summary: `Teach this project's agents "hand off" and "pick up"`,
  details:
    `Writes or refreshes a short block in AGENTS.md and the sw-handoff skill, and makes CLAUDE.md import
    AGENTS.md. Generated text that told agents to stop on a usage warning is replaced; all else stays.`,
  flags: { check: { help: "Change nothing, and exit 1 if anything is out of date" } },
  example: "--check",
  async run({ flags: { check = false }, directory }) {
    const root = findProject(Deno.realPathSync(directory))?.root ?? worktreeOf(directory);
    const files = await updateProject(root, { check });
    const isStale = files.some(({ status }) => status === "created" || status === "updated");
    const lines = files.filter(({ status }) => status !== "unchanged").flatMap((
      { path, status, reason, removed, added },
    ) => [
      styled(
        "bold",
        `${path}: ${check ? "would be " : ""}${status}${reason ? `, since ${reason}` : ""}`,
      ),
      ...removed.map((line) => styled("red", `- ${line}`)),
      ...added.filter(Boolean).map((line) => styled("green", `+ ${line}`)),
    ]);
    return {
      json: { root, files },
      lines: [...lines, !isStale && "Everything is up to date."],
      exitCode: check && isStale ? 1 : 0,
    };
  },
});
