import assert from "node:assert/strict";
import { listNames } from "../../../lib/system/files.ts";
import { Machine, test, WINDOWS } from "../../support/machine.ts";
import { call } from "../call.ts";

const HOME = "~/.fd-plan/project";
const send = (machine) => call(machine, "flowdeck/plan_files.ts", "[...lib.planFiles(cwd)]");
const receive = (machine, files) =>
  call(
    machine,
    "flowdeck/receive_plan_files.ts",
    `lib.receivePlanFiles(cwd, new Map(${JSON.stringify(files)}))`,
  );
const FILES = [
  ["STATE.md", 'topic: "cart"\nstatus: in_progress\nsteps_complete: [1]\n'],
  ["cart/plan.md", "- [ ] Step 1: a\n- [ ] Step 2: b\n"],
];

test("a plan is resumed on another machine, and an edited one is never overwritten", async (machine) => {
  machine.copyFixture("flowdeck/01-ticked-mid-wave", HOME);
  machine.write(
    `${HOME}/STATE.md`,
    `${machine.read(`${HOME}/STATE.md`)}\nplan_file: ${machine.home}/plan.md\n`,
  );
  machine.write(`${HOME}/gift-cards/huge.md`, "x".repeat(2 ** 19));
  if (!WINDOWS) {
    Deno.symlinkSync(machine.path("~/.gitconfig"), machine.path(`${HOME}/gift-cards/link.md`));
  }
  await machine.ok("fd-checkpoint");
  const files = await send(machine);
  assert.deepEqual(files.map(([name]) => name), [
    "STATE.md",
    "checkpoint.json",
    "gift-cards/plan.md",
  ]);
  assert.doesNotMatch(files.join(), /plan_file|files_written|worktrees/);

  await using other = new Machine();
  other.write(`${HOME}/checkpoint.json`, { version: "1", project: "project" });
  assert.deepEqual(await receive(other, files), {
    written: ["gift-cards/plan.md", "STATE.md", "checkpoint.json"],
    kept: [],
  });
  const { next, steps, command, stage } = await machine.json("fd-resume");
  assert.partialDeepStrictEqual(await other.json("fd-resume"), { next, steps, command, stage });
  assert.deepEqual(await receive(other, files), { written: [], kept: [] });
  other.write(`${HOME}/gift-cards/plan.md`, "- [ ] Mine\n");
  assert.deepEqual(await receive(other, files), { written: [], kept: ["gift-cards/plan.md"] });
  assert.equal(other.read(`${HOME}/gift-cards/plan.md`), "- [ ] Mine\n");
  assert.equal(other.read(`${HOME}/gift-cards/plan.md.incoming`), files[2][1]);
});

test("a new topic follows a finished one", async (machine) => {
  machine.copyFixture("flowdeck/07-done", HOME);
  assert.deepEqual((await receive(machine, FILES)).kept, []);
  assert.equal((await machine.json("fd-resume")).next, "Step 2: b");
});

test("a new topic waits beside an unfinished one", async (machine) => {
  machine.copyFixture("flowdeck/03-idle-stub-no-topic", HOME);
  assert.deepEqual(await receive(machine, FILES), {
    written: ["cart/plan.md"],
    kept: ["STATE.md"],
  });
  assert.equal((await machine.json("fd-resume")).topic, "search-box");
  await machine.ok("fd-task cart");
  assert.equal((await machine.json("fd-resume")).next, "Step 2: b");
});

test("only the state and the topic's Markdown files are taken", async (machine) => {
  assert.deepEqual(await send(machine), []);
  const outside = [["STATE.md", 'topic: ".."\n'], ["../plan.md", "x"]];
  assert.deepEqual(await receive(machine, outside), { written: [], kept: [] });
  assert.equal(machine.exists("~/.fd-plan"), false);
  const names = [
    "../a.md",
    "cart/../a.md",
    "cart/..\\a.md",
    "cart/nul.md",
    "cart/a:b.md",
    "cart/run.sh",
    "config.json",
  ];
  await receive(machine, [...FILES, ...names.map((name) => [name, "x"]), ["checkpoint.json", "["]]);
  assert.deepEqual(
    ["~/.fd-plan", HOME, `${HOME}/cart`].map((path) => listNames(machine.path(path))),
    [
      ["project"],
      ["STATE.md", "cart", "checkpoint.json"],
      ["plan.md"],
    ],
  );
});
