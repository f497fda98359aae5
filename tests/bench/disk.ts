// What a small edit adds to the store while much is uncommitted.
import { startAgent } from "../support/agent.ts";
import { Machine } from "../support/machine.ts";
import { rest, runScript } from "./cases.ts";
import { sized } from "./measure.ts";
import { editFiles, sourceRepository } from "./projects.ts";
import { diskRow, printRows } from "./table.ts";
import { editCall } from "./work.ts";

export async function benchDisk() {
  const [dirty, edits] = sized([300, 100], [30, 3]);
  await using machine = new Machine();
  await sourceRepository(machine, sized(1000, 50));
  const agent = await startAgent(machine);
  await agent.turn("Rename the values", () => editFiles(machine, dirty));
  const before = await storeSize(machine, { compacted: true });
  await agent.turn("Add the ids", async () => {
    for (let n = 0; n < edits; n++) await editCall(agent, n);
  });
  const added = await storeSize(machine, { compacted: true }) - before;
  const label = `${edits} one-line edits while ${dirty} files are dirty, once compacted`;
  printRows("Disk", [diskRow(label, added, { among: edits, each: "checkpoint", most: 4 })]);
}

/** The bytes that the store and the receipts take on disk, once the workers have ended. */
export async function storeSize(machine, { compacted = false } = {}) {
  await rest(machine);
  const script = `import { compact } from "~source/lib/store/compact.ts";
    import { Store } from "~source/lib/store/store.ts";
    const store = Store.open();
    using _right = await store.lockUpkeep();
    if (${compacted}) for (const pool of store.pools()) await compact(store, pool);
    console.log(store.size());`;
  return Number(await runScript(machine, script));
}
