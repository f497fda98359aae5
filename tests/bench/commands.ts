import { join } from "node:path";
import { Machine } from "../support/machine.ts";
import { SOURCE } from "../support/suite.ts";
import { secondMachine } from "../transfer/second_machine.ts";
import {
  editFiles,
  emptyScript,
  medians,
  ms,
  peakMemory,
  printTable,
  ratio,
  sourceRepository,
  succeed,
  verdict,
} from "./measure.ts";

const HEADER = ["Command", "Size", "Median", "Times an empty script", "Peak memory"];

/** Runs a script that has `api`, which is mod.ts, and gives what it prints as a number. */
async function throughApi(machine, script) {
  machine.write("../api.ts", `import * as api from "${join(SOURCE, "mod.ts")}";\n${script}`);
  const env = { DENO_DIR: Deno.env.get("DENO_DIR") };
  return Number(
    await machine.sh(`"${Deno.execPath()}" run -A --config "${SOURCE}/deno.json" ../api.ts`, {
      env,
    }),
  );
}

const timedCall = (machine, call) =>
  throughApi(
    machine,
    `const start = performance.now(); await ${call}; console.log(performance.now() - start);`,
  );

export async function benchHistory() {
  const rows = [[...HEADER, "Goal"]];
  await using machine = new Machine();
  await sourceRepository(machine, 100);
  await machine.sh(
    "mkdir -p ~/.codex ~/.gemini; specweave auto-handoff on; specweave fd-task plan",
  );
  for (const [count, more] of [[100, 100], [1000, 900]]) {
    await throughApi(
      machine,
      `for (let n = 0; n < ${more}; n++) {
      Deno.writeTextFileSync("a.txt", crypto.randomUUID());
      await api.saveCheckpoint({ directory: ".", note: "Make the parser accept trailing commas" });
    }`,
    );
    const steps = Array.from(
      { length: count / 5 },
      (_, n) => `${n % 5 ? "" : `## Wave ${n / 5}\n`}- [x] Step ${n}: Do it\n`,
    );
    machine.write("~/.fd-plan/project/plan/plan.md", steps.join(""));
    const commands = {
      "auto-handoff status": `${count} checkpoints`,
      "checkpoint list": `${count} checkpoints`,
      "fd-checkpoint": `${steps.length} steps`,
    };
    const cases = Object.fromEntries(
      Object.keys(commands).map((args) => [args, { run: () => succeed(machine.run(args)) }]),
    );
    const time = await medians({ empty: emptyScript(machine), ...cases }, { rounds: 30 });
    for (const [args, size] of Object.entries(commands)) {
      const goal = size === "1000 checkpoints"
        ? `at most 5: ${verdict(time[args] / time.empty <= 5)}`
        : "";
      rows.push([
        `\`${args}\``,
        size,
        ms(time[args]),
        ratio(time[args], time.empty),
        await peakMemory(machine, args),
        goal,
      ]);
    }
  }
  printTable("Looking at the history", rows);
}

export async function benchTransfer() {
  const rows = [HEADER];
  for (const [files, changed] of [[2000, 20], [20_000, 200]]) {
    await using a = new Machine();
    await sourceRepository(a, files);
    await using b = await secondMachine(a);
    await b.sh("sleep 1.1; git update-index -q --really-refresh --force-write-index");
    const edit = () => editFiles(a, changed);
    const lose = () => a.sh("git checkout -q .");
    const commands = {
      "checkpoint save": [a, edit],
      "checkpoint restore --yes": [a, lose],
      "handoff": [a, edit],
      "pickup": [b, () => {}],
    };
    const time = await medians({
      empty: emptyScript(a),
      ...Object.fromEntries(
        Object.entries(commands).map(([args, [machine, before]]) => [args, {
          before,
          run: () => succeed(machine.run(args)),
        }]),
      ),
      saveCheckpoint: {
        before: edit,
        run: () => timedCall(a, 'api.saveCheckpoint({ directory: "." })'),
      },
      restoreCheckpoint: {
        before: lose,
        run: () => timedCall(a, 'api.restoreCheckpoint({ directory: "." })'),
      },
    }, { rounds: 7 });
    const row = (
      label,
      name,
      memory,
    ) => [
      label,
      `${changed} of ${files.toLocaleString("en")} files`,
      ms(time[name]),
      ratio(time[name], time.empty),
      memory,
    ];
    for (const [args, [machine, before]] of Object.entries(commands)) {
      await before();
      rows.push(row(`\`${args}\``, args, await peakMemory(machine, args)));
    }
    for (const name of ["saveCheckpoint", "restoreCheckpoint"]) {
      rows.push(row(`\`${name}\` in \`mod.ts\``, name, "-"));
    }
  }
  printTable("Saving, restoring and transferring", rows);
}
