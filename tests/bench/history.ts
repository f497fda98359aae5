// Looking at a long history, and adding to it.
import { startAgent } from "../support/agent.ts";
import { Machine } from "../support/machine.ts";
import { shellLine, statusLine, stepLog, waitedSave, yardsticks } from "./cases.ts";
import { count, medians, sized } from "./measure.ts";
import { commandMemory, saveMemory } from "./memory.ts";
import { editFiles, sourceRepository } from "./projects.ts";
import { inStarts, printRows, WAITED_GOAL } from "./table.ts";
import { STEPS_A_TURN, work, WORKED_FILES } from "./work.ts";

const LOOKING = { statuses: 0, starts: 5 };
const COMMANDS = {
  "status": LOOKING,
  "list": LOOKING,
  "list --lost": LOOKING,
  "recover --dry-run": { starts: 5 },
  "show": { statuses: 0 },
};

const labelOf = (args) => `\`${args}\``;

export async function benchHistory() {
  const [steps, realSteps] = sized([100_000, 300], [500, STEPS_A_TURN]);
  await using machine = new Machine();
  await sourceRepository(machine, sized(1000, WORKED_FILES));
  const agent = await startAgent(machine);
  const turns = realSteps / STEPS_A_TURN;
  // Every fifth turn loses work, and so does the last, which leaves something to recover.
  await work(agent, { turns, lastLine: (turn) => (turns - turn) % 5 === 0 && "git checkout ." });
  const log = stepLog(machine);
  lengthen(log, steps);
  const total = log.newestFirst().reduce((sum) => sum + 1, 0);

  const commands = Object.keys(COMMANDS);
  const rounds = sized(15, 1);
  const time = await medians({
    ...yardsticks(machine),
    ...Object.fromEntries(
      commands.map((args) => [labelOf(args), shellLine(machine, `specweave ${args}`)]),
    ),
    statusline: statusLine(machine),
  }, { rounds });
  const memory = await Array.fromAsync(
    commands,
    (args) => commandMemory(machine, labelOf(args), args),
  );
  // Apart, or the commands would have to review these saves, which is a worker's job.
  const edit = () => editFiles(machine, 5);
  const saving = await medians({ ...yardsticks(machine), waited: waitedSave(agent) }, {
    rounds,
    each: edit,
  });
  printRows(`With ${count(total)} steps in the store`, [
    ...commands.map((args) => inStarts(labelOf(args), time[labelOf(args)], time, COMMANDS[args])),
    inStarts("`statusline`", time.statusline, time, { statuses: 0, starts: 1.5 }),
    inStarts("Waited-for save", saving.waited, saving, WAITED_GOAL),
    ...memory,
    ...await saveMemory(agent, "5 files changed", edit),
  ]);
}

/** Repeats the steps, with what the worker's review has added, ever further in the past. */
function lengthen(log, total) {
  const real = log.after(0).toArray();
  const span = Math.ceil(real.at(-1).order - real[0].order) + 1000;
  for (let missing = total - real.length, shift = span; missing > 0; shift += span) {
    const earlier = (time) => time && time - shift;
    const ids = new Map(real.map(({ id }) => [id, crypto.getRandomValues(new Uint8Array(5))]));
    const copies = real.slice(-missing).map((step) => ({
      ...step,
      id: ids.get(step.id).toHex(),
      order: earlier(step.order),
      at: new Date(earlier(Date.parse(step.at))).toISOString(),
      readAt: earlier(step.readAt),
      turn: earlier(step.turn),
      change: step.change && { ...step.change, turn: earlier(step.change.turn) },
      stored: 0,
    }));
    log.prepend(copies);
    missing -= copies.length;
  }
}
