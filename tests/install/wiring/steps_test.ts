import assert from "node:assert/strict";
import { hookCommand } from "../../../lib/install/wiring/hook_command.ts";
import { SKILL_NAME } from "../../../lib/install/wiring/skill.ts";
import { test } from "../../support/machine.ts";

const CLAUDE = "~/.claude/settings.json";
const SETTING = "~/.specweave/auto-handoff.json";
const group = (moment, matcher) => ({
  matcher,
  hooks: [{ type: "command", command: hookCommand({ moment }), timeout: 10 }],
});

test("--steps off takes out the hooks around calls, until --steps on", async (machine) => {
  await machine.sh("mkdir -p .gemini .copilot .config/opencode", { cwd: "~" });
  const covering = async (flags, moment) =>
    (await machine.json(`auto-handoff on ${flags}`)).tools
      .filter(({ moments }) => moments.includes(moment)).map(({ name }) => name);
  const all = ["claude", "gemini", "copilot", "opencode"];
  assert.deepEqual(await covering("", "before-call"), all);
  const wired = await machine.files("~");
  assert.deepEqual(await covering("--steps off", "subagent-end"), all);
  assert.deepEqual(await covering("", "before-call"), []);
  assert.equal(machine.readJson(SETTING).steps, false);
  assert.doesNotMatch(machine.read(CLAUDE), /ToolUse/);
  assert.match(machine.read("~/.config/opencode/plugins/specweave.js"), /STEPS = false/);
  assert.match(await machine.ok("auto-handoff on --steps on"), /saves at: start, prompt, before/);
  assert.deepEqual(await machine.files("~"), wired);
  await machine.refuses("auto-handoff on --steps no", /--steps cannot be/, { code: 2 });
});

test("an upgrade keeps what still holds, and widens or drops what is outdated", async (machine) => {
  const mine = { hooks: [{ type: "command", command: "echo mine" }] };
  const failures = [group("limit", "rate_limit"), group("limit", "billing_error"), mine];
  machine.write(CLAUDE, { hooks: { StopFailure: failures, PreCompact: [group("turn")] } });
  machine.write("~/.codex/hooks.json", { hooks: { Stop: [group("turn"), mine] } });
  const { Stop } = machine.readJson("~/.codex/hooks.json").hooks;
  await machine.ok("auto-handoff on");
  const { StopFailure, PreCompact } = machine.readJson(CLAUDE).hooks;
  assert.deepEqual(StopFailure.map(Object.keys), [["hooks"], ["hooks"]]);
  assert.deepEqual([StopFailure[1], PreCompact], [mine, undefined]);
  assert.deepEqual(machine.readJson("~/.codex/hooks.json").hooks.Stop, Stop);
});

test("a mistake in the setting loses nothing that it records", async (machine) => {
  machine.write(CLAUDE, '{ "hooks": { } }');
  await machine.ok("auto-handoff on --every 90s");
  const setting = machine.read(SETTING);
  machine.write(SETTING, setting.replace('"checkpoint",', '"checkpoint"'));
  await machine.refuses("auto-handoff off", /auto-handoff\.json: line 3 is not valid JSON/);
  machine.write(SETTING, setting.replace(/\n}\n$/, ",\n}\n"));
  await machine.ok("auto-handoff on");
  assert.equal(machine.read(SETTING), setting);
  await machine.ok("auto-handoff off");
  assert.equal(machine.read(CLAUDE), '{ "hooks": { } }');
});

test("on installs the skill, and off removes it unless the user has edited it", async (machine) => {
  machine.write("~/.codex/config.toml", "");
  const [claude, shared] = [".claude", ".agents"].map((f) =>
    `~/${f}/skills/${SKILL_NAME}/SKILL.md`
  );
  await machine.ok("auto-handoff on");
  assert.match(machine.read(shared), /specweave recover --yes/);
  machine.write(claude, `${machine.read(claude)}Ask me first.\n`);
  await machine.ok("auto-handoff off");
  assert.deepEqual([machine.exists(claude), machine.exists("~/.agents")], [true, false]);
});
