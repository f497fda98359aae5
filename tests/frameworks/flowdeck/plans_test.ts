import assert from "node:assert/strict";
import { sha256 } from "../../../lib/system/sha256.ts";
import { listNames } from "../../../lib/system/files.ts";
import { test } from "../../support/machine.ts";

const HOME = "~/.fd-plan/project";
const PLAN = `${HOME}/cart/plan.md`;

test("plain boxes are the steps, and follow the plan when it is edited", async (machine) => {
  await machine.ok("fd-task cart");
  machine.write(
    PLAN,
    "# Cart\n- [x] Model\n* [ ] **Totals**\n- [x](http://a.test)\n```\n- [ ] Fenced\n```\n",
  );
  await machine.ok("fd-checkpoint");
  assert.match(await machine.ok("fd-resume"), /1 of 2 steps done[^]*Step 2: Totals/);
  machine.write(PLAN, "- [ ] Schema\n- [x] Model\n- [ ] Totals\n");
  assert.partialDeepStrictEqual(await machine.json("fd-resume"), {
    steps: ["2"],
    next: "Step 1: Schema",
  });
  machine.write(PLAN, "Only words.\n");
  await machine.ok("fd-task empty");
  machine.write(`${HOME}/empty/plan.md`, "Only words.\n");
  assert.match((await machine.json("fd-resume")).next, /no steps yet/);
});

test("an unticked step is open again, even after fd-done; one never ticked stays done", async (machine) => {
  await machine.ok("fd-task cart");
  machine.write(`${HOME}/STATE.md`, 'topic: "cart"\nsteps_complete: [2]\n');
  machine.write(PLAN, "- [x] Step 1: a\n- [ ] Step 2: b\n- [x] Step 3: c\n");
  await machine.ok("fd-done");
  machine.write(PLAN, machine.read(PLAN).replace("[x]", "[ ]"));
  assert.equal((await machine.json("fd-resume")).next, "Step 1: a");
  for (const _ of [1, 2]) {
    assert.equal((await machine.json("fd-checkpoint")).status, "in_progress");
    assert.match(
      machine.read(`${HOME}/STATE.md`),
      /steps_complete: \[2, 3\]\n[^]*status: in_progress/,
    );
  }
});

test("worktrees share a workspace, and follow its move by FlowDeck 2", async (machine) => {
  await machine.repository();
  await machine.sh("git worktree add -q ../other; mkdir ../other/src");
  await machine.ok("fd-task cart", { cwd: "../other" });
  assert.equal((await machine.json("fd-resume")).topic, "cart");
  const moved = `project-${(await sha256(Deno.realPathSync(machine.cwd))).slice(0, 8)}`;
  Deno.renameSync(machine.path(HOME), machine.path(`~/.fd-plan/${moved}`));
  machine.write("~/.fd-plan/project-00000000/STATE.md", "Another project of this name");
  for (const cwd of [".", "../other/src"]) {
    assert.partialDeepStrictEqual(await machine.json("fd-checkpoint", { cwd }), {
      project: "project",
      topic: "cart",
    });
  }
  assert.deepEqual(listNames(machine.path("~/.fd-plan")), ["project-00000000", moved]);
});

test("FLOWDECK_PLAN_DIR replaces the root", async (machine) => {
  const env = { FLOWDECK_PLAN_DIR: machine.path("../plans") };
  await machine.ok("fd-task cart", { env });
  await machine.ok("fd-checkpoint --file cart/task.md", { env });
  assert.deepEqual(
    [machine.exists("../plans/project/cart/plan.md"), machine.exists("~/.fd-plan")],
    [true, false],
  );
});
