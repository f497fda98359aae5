import assert from "node:assert/strict";
import { join } from "node:path";
import { listNames } from "../../lib/system/files.ts";
import { lines, startAgent } from "../support/agent.ts";
import { test, WINDOWS } from "../support/machine.ts";
import { installerEnvironment, SOURCE } from "../support/suite.ts";
import { assertNoError, makeProject, removeThrough } from "./project.ts";

async function runInstaller(machine, flag) {
  const { code, stderr } = await machine.spawn([Deno.execPath(), "run", "-A", "install.ts", flag], {
    cwd: SOURCE,
    env: await installerEnvironment(),
  });
  assert.equal(code, 0, stderr);
}

test("install, upgrade while hooks fire, and uninstall, for a user whose name is not ASCII", async (machine) => {
  const home = join(machine.root, "José O'Neil 日本");
  Deno.removeSync(machine.state(), { recursive: true });
  Deno.renameSync(machine.home, home);
  machine.home = machine.env.HOME = machine.env.USERPROFILE = home;
  machine.program = machine.state("bin", WINDOWS ? "specweave.cmd" : "specweave");
  await makeProject(machine);
  await runInstaller(machine, "--no-compile");
  const settings = machine.read("~/.claude/settings.json");
  const agent = await startAgent(machine, { quick: true });
  let isUpgrading = true;
  const upgrade = runInstaller(machine, "--no-compile").finally(() => isUpgrading = false);
  while (isUpgrading) await agent.turn("Look around", () => {});
  await upgrade;
  assert.equal(machine.read("~/.claude/settings.json"), settings);

  machine.write("work.txt", lines("work", 5));
  await agent.turn("Tidy", () => removeThrough(agent, "work.txt"));
  await machine.ok("recover --yes");
  assert.equal(machine.read("work.txt"), lines("work", 5));
  await assertNoError(machine);

  await agent.fire("Stop");
  await runInstaller(machine, "--uninstall");
  assert.deepEqual(
    [...listNames(machine.state("bin")), ...listNames(machine.state("program"))],
    [],
  );
  assert.equal(machine.exists("~/.claude/settings.json"), false);
  assert.ok(machine.receipt());
});
