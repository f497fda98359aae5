// Memory where no remote has any of a long history, so that all of it has to be saved.
import assert from "node:assert/strict";
import { startAgent } from "../support/agent.ts";
import { Machine } from "../support/machine.ts";
import { stepLog } from "./cases.ts";
import { count, sized } from "./measure.ts";
import { commandMemory, saveMemory } from "./memory.ts";
import { editFiles, longHistory } from "./projects.ts";
import { printRows } from "./table.ts";

export async function benchCommits() {
  const commits = sized(100_000, 200);
  await using machine = new Machine();
  await longHistory(machine, commits);
  const edit = () => editFiles(machine, 5);
  edit();
  const rows = [await commandMemory(machine, "the first `save`", "save")];
  rows.push(...await saveMemory(await startAgent(machine), "5 files changed", edit));
  const { id } = stepLog(machine).tail().at(-1);
  await machine.sh("git checkout -q .");
  rows.push(await commandMemory(machine, "`restore` of those files", `restore ${id} --yes`));
  await machine.sh("rm -rf .git src; git init -q");
  rows.push(await commandMemory(machine, "`restore` of every commit", `restore ${id} --yes`));
  assert.equal(Number(await machine.sh("git rev-list --count HEAD")), commits);
  printRows(`${count(commits)} commits and no remote`, rows);
}
