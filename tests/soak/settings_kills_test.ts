import assert from "node:assert/strict";
import { test } from "../support/machine.ts";
import { assertTidy, campaign, durationOf, kill } from "./campaign.ts";

test("`on` killed at any moment damages no setting, and `off` still returns the original", async (machine) => {
  const originals = {
    "~/.claude/settings.json": '{\n\t"hooks": { },\n\t"statusLine": {"command": "line"}\n}',
    "~/.codex/hooks.json": "{}",
    "~/.gemini/settings.json": '{"a":1}\r\n',
  };
  for (const [path, text] of Object.entries(originals)) machine.write(path, text);
  await machine.sh("mkdir -p ~/.grok ~/.copilot ~/.config/opencode");
  const listing = () => machine.sh("find ~ -name .specweave -prune -o -print | sort");
  const before = await listing();
  const duration = await durationOf(() => machine.ok("auto-handoff on --statusline"));
  await machine.ok("auto-handoff off");
  await campaign({ kills: 250, duration }, async (after, round) => {
    const wasRunning = await kill(machine, "auto-handoff on --statusline", { after });
    for (const path of Object.keys(originals)) machine.readJson(path);
    if (round % 2) await machine.ok("auto-handoff on --statusline");
    await machine.ok("auto-handoff off");
    for (const [path, text] of Object.entries(originals)) assert.equal(machine.read(path), text);
    assert.equal(await listing(), before);
    return wasRunning;
  });
  await assertTidy(machine);
});

test("fd-checkpoint killed at any moment loses nothing", async (machine) => {
  const workspace = "~/.fd-plan/project";
  const result = async () => {
    await machine.ok("fd-checkpoint");
    return ["STATE.md", "checkpoint.json"].map((name) =>
      machine.read(`${workspace}/${name}`).replace(/20\d\d-[\d:.TZ-]+/g, "")
    );
  };
  machine.copyFixture("flowdeck/08-new-topic-after-done", workspace);
  const duration = await durationOf(result);
  const expected = await result();
  await campaign({ kills: 100, duration }, async (after) => {
    machine.copyFixture("flowdeck/08-new-topic-after-done", workspace);
    const wasRunning = await kill(machine, "fd-checkpoint", { after });
    assert.deepEqual(await result(), expected);
    return wasRunning;
  });
  await assertTidy(machine);
});
