import assert from "node:assert/strict";
import { test } from "../support/machine.ts";
import { CLIENTS, converse, setUp } from "./clients.ts";
import { startModel } from "./mock_model.ts";

const WORKSPACE = "~/.fd-plan/project";
const phases = (machine) => machine.readJson(`${WORKSPACE}/checkpoint.json`).phases;

test("opencode: going idle updates checkpoint.json, also when the save is throttled", async (machine) => {
  await using model = startModel({});
  await setUp(machine, "opencode", model);
  machine.copyFixture("flowdeck/01-ticked-mid-wave", WORKSPACE);
  await converse(machine, CLIENTS.opencode.ask("Hello"));
  assert.equal(phases(machine)[2], "in_progress");
  const plan = `${WORKSPACE}/gift-cards/plan.md`;
  machine.write(plan, machine.read(plan).replace("[ ]", "[x]"));
  // With the setting gone no save is made, so only the plugin's own call is left.
  Deno.removeSync(machine.state("auto-handoff.json"));
  await converse(machine, CLIENTS.opencode.ask("Hello"));
  assert.equal(phases(machine)[2], "complete");
});

const INVOKE = {
  opencode: "opencode run --command fd-checkpoint",
  claude: "claude -p /fd-checkpoint",
};
for (const [name, line] of Object.entries(INVOKE)) {
  test(`${name}: /fd-checkpoint runs the program and shows the model its result`, async (machine) => {
    await using model = startModel({});
    await setUp(machine, name, model);
    const first = await converse(machine, line);
    assert.ok(
      model.requests[0]?.includes("No planning workspace. Run /fd-task to start."),
      first.stdout + first.stderr,
    );
    machine.copyFixture("flowdeck/01-ticked-mid-wave", WORKSPACE);
    await converse(machine, line);
    assert.ok(model.requests.at(-1).includes("Topic gift-cards: 3 steps done"));
  });
}
