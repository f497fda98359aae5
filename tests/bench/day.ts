// A working day: whether the wait and the store stay small as the steps add up.
import { startAgent } from "../support/agent.ts";
import { Machine } from "../support/machine.ts";
import { stepLog, waitedSave, yardsticks } from "./cases.ts";
import { storeSize } from "./disk.ts";
import { count, medians, sized } from "./measure.ts";
import { editFiles, sourceRepository } from "./projects.ts";
import { diskRow, inStarts, printRows, WAITED_GOAL } from "./table.ts";
import { STEPS_A_TURN, work, WORKED_FILES } from "./work.ts";

export async function benchDay() {
  const files = sized(1000, WORKED_FILES);
  await using machine = new Machine();
  await sourceRepository(machine, files);
  const agent = await startAgent(machine);
  const rowsAt = async (when) => {
    const time = await medians({ ...yardsticks(machine), waited: waitedSave(agent) }, {
      rounds: sized(15, 1),
      each: () => editFiles(machine, 1),
    });
    const steps = stepLog(machine).after(0).toArray().length;
    const size = await storeSize(machine);
    return [
      inStarts(`Waited-for save ${when}`, time.waited, time, WAITED_GOAL),
      diskRow(`The store ${when}, with ${count(steps)} steps`, size, {
        among: steps,
        each: "step",
      }),
    ];
  };
  const morning = await rowsAt("at the start");
  await work(agent, {
    turns: sized(2000 / STEPS_A_TURN, 1),
    lastLine: (turn) => turn % 15 === 1 && "git add -A && git commit -qm 'Add forms'",
  });
  printRows(`A working day in ${count(files)} files`, [...morning, ...await rowsAt("at the end")]);
}
