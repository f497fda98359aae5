// The processes that save nothing themselves.
import { startAgent } from "../support/agent.ts";
import { Machine } from "../support/machine.ts";
import { ORDINARY_CALL, rest, shellCall, shellLine, statusLine, yardsticks } from "./cases.ts";
import { onlyStarting } from "./floors.ts";
import { medians, peer, sized } from "./measure.ts";
import { sourceRepository } from "./projects.ts";
import { fasterThan, inStarts, printRows } from "./table.ts";

export async function benchHook() {
  await using machine = new Machine();
  await sourceRepository(machine, 100);
  const agent = await startAgent(machine);
  const hook = (event, command, more = {}) => ({
    run: () => agent.fire(event, { ...shellCall(command), ...more }),
    after: () => rest(machine),
  });
  const time = await medians({
    ...yardsticks(machine),
    noop: hook("PreToolUse", ORDINARY_CALL, { cwd: machine.path("../absent") }),
    reading: hook("PreToolUse", "git log -3 | head"),
    worker: hook("PostToolUse", ORDINARY_CALL),
    parsed: hook("PostToolUse", `git commit -qm "Add tax"`),
    turn: { run: () => agent.fire("Stop"), after: () => rest(machine) },
    floor: onlyStarting(machine),
    statusline: statusLine(machine),
    peer: {
      ...shellLine(machine, `node "${peer("specweave/bin/specweave.js")}" --version`),
      every: 5,
    },
  }, { rounds: sized(41, 1) });
  const row = (label, name, starts) => inStarts(label, time[name], time, { statuses: 0, starts });
  printRows("The hook", [
    row("Hook, no-op", "noop", 1.2),
    row("Hook, read-only shell line", "reading", 1.4),
    row("Hook, starting a worker after a call", "worker", 1.4),
    fasterThan("The same", time.worker, { name: "npm's `specweave --version`", other: time.peer }),
    row("The same after a line that has to be parsed", "parsed", 1.4),
    row("The same at a turn's end", "turn", 1.4),
    row("Floor: a script that only starts a process", "floor"),
    row("`statusline`", "statusline", 1.5),
  ]);
}
