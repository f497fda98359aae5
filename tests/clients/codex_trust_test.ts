import assert from "node:assert/strict";
import { test } from "../support/machine.ts";
import { approve, CLIENTS, codexHooks, converse, setUp } from "./clients.ts";
import { startModel } from "./mock_model.ts";

const HOOKS = "~/.codex/hooks.json";
const isOurs = ({ command }) => command.includes("usage-guard");

async function assertAgreement(machine, state) {
  const untrusted = (await codexHooks(machine)).filter((hook) =>
    isOurs(hook) && hook.trustStatus !== "trusted"
  );
  const status = (await machine.json("auto-handoff status")).tools.find(({ name }) =>
    name === "codex"
  );
  const lower = (names) => names.map((name) => name.toLowerCase()).sort();
  assert.deepEqual([status.state, lower(status.events ?? [])], [
    state,
    lower(untrusted.map(({ eventName }) => eventName)),
  ]);
}

test("codex skips the hook until it is trusted, and status agrees with hooks/list", async (machine) => {
  await using model = startModel({ calls: [CLIENTS.codex.write()] });
  await setUp(machine, "codex", model);
  await assertAgreement(machine, "untrusted");
  await converse(machine, CLIENTS.codex.ask("Add a greeting file"));
  assert.deepEqual([machine.read("hello.txt"), await machine.json("checkpoint list")], [
    "hello\n",
    [],
  ]);
  const [first, ...rest] = await codexHooks(machine);
  approve(machine, rest);
  await assertAgreement(machine, "untrusted");
  approve(machine, [first]);
  await assertAgreement(machine, "ok");
  machine.write(HOOKS, machine.read(HOOKS).replace('"timeout": 10', '"timeout": 11'));
  await assertAgreement(machine, "untrusted");
});

test("codex still trusts the user's later hook after off, with CODEX_HOME behind a link", async (machine) => {
  await setUp(machine, "codex", { url: "http://127.0.0.1:1" });
  await machine.sh("ln -s ~/.codex ../link");
  machine.env.CODEX_HOME = machine.path("../link");
  const { hooks } = machine.readJson(HOOKS);
  hooks.Stop.push({ hooks: [{ type: "command", command: "echo mine" }] });
  machine.write(HOOKS, { hooks });
  approve(machine, await codexHooks(machine));
  await assertAgreement(machine, "ok");
  await machine.ok("auto-handoff off");
  assert.deepEqual(
    (await codexHooks(machine)).map(({ command, trustStatus }) => [command, trustStatus]),
    [["echo mine", "trusted"]],
  );
});
