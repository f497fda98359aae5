import assert from "node:assert/strict";
import { test } from "../support/machine.ts";
import { approve, CLIENTS, codexHooks, converse, setUp } from "./clients.ts";
import { startModel } from "./mock_model.ts";

const FILES = {
  claude: "~/.claude/settings.json",
  codex: "~/.codex/hooks.json",
  grok: "~/.grok/hooks/specweave-auto-handoff.json",
  gemini: "~/.gemini/settings.json",
  copilot: "~/.copilot/hooks/specweave-auto-handoff.json",
};

for (const [name, path] of Object.entries(FILES)) {
  test(`${name}: status is right about a settings file with a BOM`, async (machine) => {
    await using model = startModel({});
    await setUp(machine, name, model);
    if (name === "codex") approve(machine, await codexHooks(machine));
    if (name === "grok") Deno.removeSync(machine.path(FILES.claude));
    machine.write(path, `\uFEFF${machine.read(path)}`);
    await converse(machine, CLIENTS[name].ask("Hello"));
    const { state, lastSave } = (await machine.json("auto-handoff status")).tools.find((tool) =>
      tool.name === name
    );
    assert.equal(state, lastSave ? "ok" : "unreadable");
  });
}
