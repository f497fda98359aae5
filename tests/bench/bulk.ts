// Waited-for saves with much to read, or with much that must not be read again.
import { startAgent } from "../support/agent.ts";
import { Machine } from "../support/machine.ts";
import { waitedSave, yardsticks } from "./cases.ts";
import { count, medians, sized } from "./measure.ts";
import { saveMemory } from "./memory.ts";
import { peerCases } from "./peers.ts";
import { ageCheckout, editFiles, sourceRepository } from "./projects.ts";
import { fasterThan, inStarts, printRows } from "./table.ts";

export async function benchBulk() {
  const [files, changed, megabytes] = sized([20_000, 5000, 40], [100, 50, 1]);
  await using machine = new Machine();
  await sourceRepository(machine, files);
  const peers = await peerCases(machine, { names: ["Gemini CLI", "jj"] });
  const agent = await startAgent(machine);
  const besidePeers = async (label, change) => {
    const time = await medians({ waited: waitedSave(agent), ...peers }, {
      rounds: sized(3, 1),
      // Or the first to sync would pay for writing the change out.
      each: async () => {
        await change();
        await machine.sh("sync");
      },
    });
    return [
      ...Object.keys(peers).map((name) =>
        fasterThan(label, time.waited, { name, other: time[name], least: 2 })
      ),
      ...await saveMemory(agent, label, change),
    ];
  };

  const binary = await besidePeers(
    `${megabytes} MB binary`,
    () => machine.sh(`head -c ${megabytes * 1e6} /dev/urandom > model.bin`),
  );
  await machine.sh("rm model.bin");
  const edit = () => editFiles(machine, changed);
  const first = await besidePeers(`${count(changed)} changed`, async () => {
    await machine.sh("git checkout -q .");
    await ageCheckout(machine);
    for (const { run } of [waitedSave(agent), ...Object.values(peers)]) await run();
    edit();
  });
  const again = await besidePeers("The same files changed again", edit);
  await ageCheckout(machine);
  const time = await medians({ ...yardsticks(machine), waited: waitedSave(agent) }, {
    rounds: sized(11, 1),
  });
  printRows(`The waited-for save of large changes among ${count(files)} files`, [
    ...binary,
    ...first,
    ...again,
    inStarts(`${count(changed)} dirty, none changed since`, time.waited, time, { starts: 4 }),
  ]);
}
