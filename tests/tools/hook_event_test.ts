import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { nativePath } from "../../lib/tools/cursor_dialect.ts";
import { DIALECTS } from "../../lib/tools/dialects.ts";
import { parseHookEvent } from "../../lib/tools/hook_event.ts";
import { allBut, allButSpelledOut } from "../../lib/tools/matcher.ts";
import { TOOLS } from "../../lib/tools/tools.ts";
import { FIXTURES } from "../support/machine.ts";

const PROJECT = "/home/user/project";
const fixture = (name) =>
  JSON.parse(Deno.readTextFileSync(join(FIXTURES, "payloads", `${name}.json`)));
const read = (payload, limitHit = false) => parseHookEvent(payload, { limitHit });

/** A captured payload, then its moment, whether a subagent sent it, and its call or prompt. */
const CASES = `
  claude-SessionStart: session-start
  claude-UserPromptSubmit: prompt Add a greeting file
  claude-PreToolUse-write: before-call write ./hello.txt
  claude-PreToolUse-edit: before-call edit ./hello.txt
  claude-PreToolUse-shell-after-cd: before-call shell ./sub/missing.txt
  claude-PreToolUse-subagent: before-call (subagent) shell ./notes.txt
  claude-PreToolUse-exit-worktree: before-call other worktree
  claude-PostToolUse-shell: after-call shell git-clean
  claude-SubagentStop: subagent-end (subagent)
  claude-StopFailure-server-error: limit
  codex-PreToolUse-apply-patch-update: before-call edit ./hello.txt
  codex-PreToolUse-shell-workdir: before-call shell ./sub/x
  codex-UserPromptSubmit-subagent: prompt (subagent) Write the side notes
  codex-Interrupt: interrupt
  codex-PostModelRequest-cancelled: interrupt
  codex-PostModelRequest-429: limit
  codex-Stop-ephemeral: turn
  gemini-BeforeAgent: prompt Add a greeting file
  gemini-BeforeTool-edit: before-call edit ./hello.txt
  gemini-BeforeTool-shell-workdir: before-call shell ./sub/x
  gemini-AfterTool-subagent-end: subagent-end (subagent)
  gemini-AfterAgent: turn
  grok-PreToolUse-write-truncated: before-call write ./big.txt
  grok-UserPromptSubmit-subagent: prompt (subagent) Write the side notes
  grok-SessionEnd-subagent: subagent-end (subagent)
  grok-StopCancelled: interrupt
  grok-Stop-shutdown: session-end
  copilot-userPromptSubmitted-subagent: prompt (subagent) Write the side notes
  copilot-preToolUse-apply-patch: before-call edit ./hello.txt
  copilot-PreToolUse-snake-case: before-call shell git-clean
  copilot-postToolUse-shell: after-call shell git-clean
  copilot-agentStop-subagent: subagent-end (subagent)
  copilot-agentStop: turn
  copilot-sessionStart: session-start
  copilot-sessionEnd: session-end`;

Deno.test("captured payloads give their tool, moment and targets", async () => {
  const cases = CASES.trim().split("\n").map((row) => row.trim());
  const found = await Array.fromAsync(cases, async (row) => {
    const [name] = row.split(":");
    const { tool, moment, subagent, prompt, call } = await read(
      fixture(name),
      /Failure|Model/.test(name),
    );
    assert.equal(tool, name.split("-")[0], name);
    const targets = call?.targets().map(({ kind, path }) => path?.replace(PROJECT, ".") ?? kind);
    const words = [moment, subagent && "(subagent)", prompt, call?.kind, targets];
    return `${name}: ${words.filter(Boolean).join(" ")}`;
  });
  assert.deepEqual(found, cases);
});

Deno.test("successes, read-only calls and invalid payloads give no event", async () => {
  const call = fixture("claude-PostToolUse-shell");
  assert.equal(await read(fixture("codex-PostModelRequest-completed"), true), undefined);
  const changes = [
    { tool_name: "Read" },
    { tool_input: { command: "git status" } },
    { session_id: "../x" },
    { cwd: "relative" },
  ];
  for (const change of changes) assert.equal(await read({ ...call, ...change }), undefined);
});

Deno.test("a call that cannot be read in full is saved", async () => {
  const call = fixture("claude-PreToolUse-edit");
  for (const tool_name of ["mcp__files__read", "constructor", "Bash", undefined]) {
    assert.equal((await read({ ...call, tool_name })).call.kind, "other");
  }
  const cut = { toolName: "run_terminal_command", toolInput: '{"command":"cat a\\nls \\u00' };
  assert.equal(
    (await read({ ...fixture("grok-PreToolUse-write-truncated"), ...cut })).call.kind,
    "shell",
  );
});

Deno.test("Cursor names its session and folder in its own way", async () => {
  const payload = {
    cursor_version: "2",
    conversation_id: "c",
    workspace_roots: [PROJECT],
    cwd: "",
  };
  assert.partialDeepStrictEqual(
    await read({ ...payload, hook_event_name: "stop", status: "error" }),
    {
      tool: "cursor",
      moment: "limit",
      sessionId: "c",
      directory: PROJECT,
    },
  );
  assert.equal(nativePath("/c:/Users/me", true), "C:/Users/me");
});

Deno.test("a matcher leaves out exactly its names", () => {
  const names = ["glob", "grep", "grep_search"];
  for (const matcher of [allBut(names), allButSpelledOut(names)]) {
    const tried = [...names, "g", "gre", "grep_", "globs", "bash", "mcp__x__grep"];
    assert.deepEqual(tried.filter((name) => !new RegExp(matcher).test(name)), names);
  }
});

Deno.test("the hook knows every tool, and starts without any package", () => {
  const names = (list) => list.map(({ name }) => name).sort();
  assert.deepEqual(names(DIALECTS), names(TOOLS));
  const files = new Set([join(import.meta.dirname, "../../lib/tools/hook_event.ts")]);
  const packages = new Set();
  for (const file of files) {
    const imports = Deno.readTextFileSync(file).matchAll(/^import (?!type )[^;]*"(.+)";/gm);
    for (const [, name] of imports) {
      if (name.startsWith(".")) files.add(join(dirname(file), name));
      else packages.add(name);
    }
  }
  assert.deepEqual([...packages], []);
});
