import { Machine, payloadFixture } from "../support/machine.ts";
import {
  emptyScript,
  medians,
  ms,
  peer,
  printTable,
  ratio,
  sourceRepository,
  succeed,
  verdict,
} from "./measure.ts";

export async function benchHook() {
  await using machine = new Machine();
  await sourceRepository(machine, 100);
  machine.enable("1h");
  const hook = (name, flags = []) => {
    const input = JSON.stringify(payloadFixture(name, machine));
    return () => succeed(machine.run(["usage-guard", ...flags], { input }));
  };
  const statusInput = JSON.stringify(payloadFixture("claude-statusLine", machine));
  const time = await medians({
    empty: emptyScript(machine),
    throttled: { run: hook("claude-Stop"), after: () => machine.idle() },
    noop: { run: hook("codex-PostModelRequest-completed", ["--limit-hit"]) },
    statusline: { run: () => succeed(machine.run("statusline", { input: statusInput })) },
    worker: { run: hook("claude-SessionEnd"), after: () => machine.idle() },
    peer: {
      run: () => succeed(machine.spawn(["node", peer("specweave/bin/specweave.js"), "--version"])),
    },
  }, { rounds: 100 });
  const row = (
    label,
    name,
    most,
  ) => [
    label,
    ms(time[name]),
    ratio(time[name], time.empty),
    `at most ${most}: ${verdict(time[name] / time.empty <= most)}`,
  ];
  printTable("The hook", [
    ["Process", "Median", "Times an empty script", "Goal"],
    ["Empty Deno script", ms(time.empty), "1.00", ""],
    row("Hook, no-op", "noop", 1.2),
    row("Hook, throttled", "throttled", 1.2),
    row("Hook, starting a worker", "worker", 1.4),
    row("`statusline`", "statusline", 1.5),
    [
      "npm `specweave@1.0.593 --version`",
      ms(time.peer),
      ratio(time.peer, time.empty),
      `${ratio(time.peer, time.worker)} times the hook with a worker, at least 2: ${
        verdict(time.peer / time.worker >= 2)
      }`,
    ],
  ]);
}
