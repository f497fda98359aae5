// Saves with few files changed, in repositories of every size.
import { startAgent } from "../support/agent.ts";
import { Machine } from "../support/machine.ts";
import { libraryCall, shellLine, turnEnd, waitedSave, yardsticks } from "./cases.ts";
import { onlyPublishing } from "./floors.ts";
import { count, medians, sized } from "./measure.ts";
import { saveMemory } from "./memory.ts";
import { peerCases } from "./peers.ts";
import {
  appendLine,
  editFiles,
  REAL_PACKAGES,
  realRepository,
  sourceRepository,
} from "./projects.ts";
import { fasterThan, inStarts, printRows, receiptRow, WAITED_GOAL } from "./table.ts";

const CHANGED = 5;

export async function benchSave() {
  await generated(10);
  await generated(sized(1000, 20));
  await generated(sized(20_000, 50), { least: { "Gemini CLI": 2, "OpenCode": 2 } });
}

export function benchLarge() {
  return generated(sized(100_000, 200), { rounds: 9, withMemory: true });
}

export async function benchReal() {
  await using machine = new Machine();
  const packages = sized(Object.keys(REAL_PACKAGES), ["tslib"]);
  const files = await realRepository(machine, packages);
  const scripts = files.filter((file) => /\.m?js$/.test(file));
  const spread = scripts.filter((_, at) => at % Math.ceil(scripts.length / CHANGED) === 0);
  const names = packages.map((name) => `${name} ${REAL_PACKAGES[name]}`).join(", ");
  printRows(
    `${spread.length} of ${count(files.length)} real files changed (npm's ${names})`,
    await saveRows(machine, () => appendLine(machine, spread)),
  );
}

async function generated(files, options) {
  await using machine = new Machine();
  await sourceRepository(machine, files);
  printRows(
    `${CHANGED} of ${count(files)} files changed`,
    await saveRows(machine, () => editFiles(machine, CHANGED), options),
  );
}

async function saveRows(machine, edit, { rounds = 15, least = {}, withMemory = false } = {}) {
  // A peer's start alone takes seconds, so each gets three turns.
  const peers = await peerCases(machine, { before: edit, every: rounds / 3 });
  const agent = await startAgent(machine);
  const time = await medians({
    ...yardsticks(machine),
    waited: { ...waitedSave(agent), before: edit },
    command: { ...shellLine(machine, "specweave save"), before: edit, every: 3 },
    library: { ...libraryCall(machine, "saveCheckpoint"), before: edit, every: 3 },
    receipt: { ...turnEnd(agent), before: edit },
    floor: { ...onlyPublishing(machine), before: edit, every: 3 },
    ...peers,
  }, { rounds: sized(rounds, 1) });
  return [
    inStarts("Waited-for save", time.waited, time, WAITED_GOAL),
    ...Object.keys(peers).map((name) =>
      fasterThan("The same", time.waited, { name, other: time[name], least: least[name] })
    ),
    inStarts("`save`", time.command, time, WAITED_GOAL),
    // It returns with the receipt, its document and its diff on disk.
    receiptRow("`saveCheckpoint` in `mod.ts`, the call alone", time.library, time),
    receiptRow("Turn's end to `current.json`", time.receipt, time),
    receiptRow("Floor: a script that only starts a worker, its thread and git", time.floor, time),
    ...withMemory ? await saveMemory(agent, "the same change", edit) : [],
  ];
}
