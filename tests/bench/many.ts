// Memory with up to as many new files as one save takes, all of them rewritten at each step.
import assert from "node:assert/strict";
import { startAgent } from "../support/agent.ts";
import { Machine } from "../support/machine.ts";
import { count, sized } from "./measure.ts";
import { commandMemory, saveMemory } from "./memory.ts";
import { fillFolder } from "./projects.ts";
import { printRows } from "./table.ts";

export async function benchMany() {
  for (const files of sized([10_000, 20_000], [200])) await rewritten(files);
}

async function rewritten(files) {
  await using machine = new Machine();
  await machine.repository();
  const agent = await startAgent(machine);
  const rewrite = () => fillFolder(machine, "data", files);
  rewrite();
  await agent.turn("Make the data", () => {});
  const rows = await saveMemory(agent, "all rewritten", rewrite);
  await agent.turn("Tidy up", () => agent.shell("git clean -fdq"));
  rows.push(await commandMemory(machine, "`recover` of them all", "recover --yes"));
  assert.equal(Number(await machine.sh("find data -type f | wc -l")), files);
  printRows(`${count(files)} new files`, rows);
}
