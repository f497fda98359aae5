import assert from "node:assert/strict";
import { join } from "node:path";
import { trustHash } from "../../../lib/tools/codex_trust.ts";
import { test } from "../../support/machine.ts";

const HOOKS = "~/.codex/hooks.json";
const group = (command) => ({ hooks: [{ type: "command", command }] });
const codex = async (machine) =>
  (await machine.json("auto-handoff status")).tools.find(({ name }) => name === "codex");

async function approvals(machine) {
  const tables = Object.entries(machine.readJson(HOOKS).hooks).map(
    async ([event, [{ matcher, hooks: [handler] }]]) => {
      const key = `${join(machine.home, ".codex", "hooks.json")}:${
        event.replace(/\B[A-Z]/g, "_$&").toLowerCase()
      }:0:0`;
      return `[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${await trustHash({
        event,
        matcher,
        handler,
      })}"\n`;
    },
  );
  return (await Promise.all(tables)).join("");
}

Deno.test("the hash is the one that Codex stores", async () => {
  const handler = { type: "command", command: "example-cli hook", timeout: 10 };
  assert.equal(
    await trustHash({ event: "Stop", handler }),
    "sha256:7f64f8fe6451c011d216030f38ab6cd301aaec76275928c66b630685c8ccb2a2",
  );
});

test("trust is read from config.toml and never written", async (machine) => {
  machine.write(HOOKS, {});
  await machine.ok("auto-handoff on");
  assert.equal(machine.exists("~/.codex/config.toml"), false);
  const approved = await approvals(machine);
  const cases = [
    [approved, { state: "ok" }],
    [`\uFEFF${approved.replaceAll("\n", "\r\n")}`, { state: "ok" }],
    [approved.replace("sha256:", "sha256:0"), { state: "untrusted", events: ["Stop"] }],
    [`${approved}enabled = false\n`, { state: "disabled", events: ["PostToolUse"] }],
    [`[features]\nhooks = false\n${approved}`, { state: "disabled" }],
    ["model = 1\n[broken", { state: "unreadable" }],
  ];
  for (const [config, expected] of cases) {
    machine.write("~/.codex/config.toml", config);
    assert.partialDeepStrictEqual(await codex(machine), expected);
  }
});

test("the user's hooks keep their positions, and so their trust, through on and off", async (machine) => {
  machine.write(HOOKS, { hooks: { Stop: [group("before")] } });
  await machine.ok("auto-handoff on");
  const { hooks } = machine.readJson(HOOKS);
  machine.write(HOOKS, { hooks: { ...hooks, Stop: [...hooks.Stop, group("after")] } });
  await machine.ok("auto-handoff on");
  await machine.ok("auto-handoff off");
  assert.deepEqual(machine.readJson(HOOKS), {
    hooks: { Stop: [group("before"), { hooks: [] }, group("after")] },
  });
});
