import assert from "node:assert/strict";
import { listNames } from "../../../lib/system/files.ts";
import { test } from "../../support/machine.ts";

const PLAN = "~/.fd-plan/project/gift-cards/plan.md";

test("without a workspace the error is FlowDeck's own, and nothing is made", async (machine) => {
  for (const command of ["fd-checkpoint", "fd-resume", "fd-done"]) {
    assert.deepEqual(await machine.run(command), {
      code: 1,
      stdout: "",
      stderr: "No planning workspace. Run /fd-task to start.\n",
    });
  }
  await machine.refuses("fd-task 日本語", /needs an ASCII letter/, { code: 2 });
  assert.equal(machine.exists("~/.fd-plan"), false);
});

test("task, tick, checkpoint, resume and done work without FlowDeck", async (machine) => {
  await machine.ok(["fd-task", "Gift cards!"]);
  machine.write(PLAN, machine.read(PLAN).replace("[ ]", "[x]"));
  await machine.ok("fd-checkpoint --command fd-execute --stage wave-1");
  assert.equal(
    (await machine.ok("fd-resume")).replace(/\d+s ago/, "0s ago"),
    `Source:    checkpoint.json, saved 0s ago
Project:   project
Topic:     gift-cards
Command:   fd-execute, wave-1
Status:    in_progress
Progress:  1 of 3 steps done, wave 1 in progress, wave 2 pending
Plan:      ${PLAN}
Next:      Step 2 (wave 1): Describe the second step
`,
  );
  await machine.refuses("fd-done", /these steps are open: 2, 3/);
  machine.write(PLAN, machine.read(PLAN).replaceAll("[ ]", "[x]"));
  await machine.ok("fd-done");
  assert.partialDeepStrictEqual(await machine.json("fd-checkpoint"), {
    status: "done",
    phases: { 1: "complete", 2: "complete" },
  });
  assert.partialDeepStrictEqual(await machine.json("fd-task Café v2"), {
    topic: "caf-v2",
    status: "in_progress",
    phases: { 1: "pending" },
  });
  assert.deepEqual((await machine.json("fd-resume")).steps, []);
});

test("blockers stop resume and done; leaving a topic keeps its unticked progress", async (machine) => {
  machine.copyFixture("flowdeck/02-unticked-plan-blocked", "~/.fd-plan/project");
  assert.match(
    (await machine.refuses("fd-resume", /2 blockers/)).stdout,
    /Blocker: Need rates for DE, FR and IT/,
  );
  await machine.refuses("fd-done", /it is blocked/);
  assert.deepEqual((await machine.json("fd-task other")).phases, { 1: "pending", 2: "pending" });
  assert.deepEqual((await machine.json("fd-task Tax rates")).phases, {
    1: "complete",
    2: "pending",
  });
});

test("slash commands are added only where FlowDeck has none, and off removes only ours", async (machine) => {
  machine.write("~/.claude/commands/fd-task.md", "FlowDeck's");
  machine.write("~/.config/opencode/opencode.json", {});
  const commands = () =>
    ["~/.claude", "~/.config/opencode"].map((folder) =>
      listNames(machine.path(`${folder}/commands`))
    );
  await machine.ok("auto-handoff on");
  const all = ["fd-checkpoint.md", "fd-done.md", "fd-resume.md", "fd-task.md"];
  assert.deepEqual(commands(), [all, all]);
  machine.write("~/.config/opencode/opencode.json", { plugin: ["@dv.nghiem/flowdeck"] });
  await machine.ok("auto-handoff on");
  assert.deepEqual(commands(), [all, []]);
  machine.write("~/.claude/commands/fd-done.md", "edited");
  await machine.ok("auto-handoff off");
  assert.deepEqual(commands(), [["fd-done.md", "fd-task.md"], []]);
  assert.equal(machine.read("~/.claude/commands/fd-task.md"), "FlowDeck's");
});
