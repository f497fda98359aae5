import assert from "node:assert/strict";
import { join } from "node:path";

export const QUICK = Deno.args.includes("--quick");
/** A size or a number of rounds: the real one, or with `--quick` one that only shows that all runs. */
export const sized = (full, quick) => QUICK ? quick : full;

export const peer = (path) => join(Deno.env.get("PEER_MODULES"), path);

export async function succeed(running) {
  const { code, stdout, stderr } = await running;
  assert.equal(code, 0, stdout + stderr);
}

/**
 * The median milliseconds of each case. The cases take turns, so that a busy moment hits all alike,
 * and the first round is not counted. `before` and `after` are not timed; a `run` that gives a number
 * has timed itself, and one `Infinity` makes the case's result that. A slow case can ask for a turn
 * only in `every` so many rounds.
 */
export async function medians(cases, { rounds, each = () => {} }) {
  const times = Object.fromEntries(Object.keys(cases).map((name) => [name, []]));
  for (let round = 0; round <= rounds; round++) {
    await each(round);
    for (const [name, { before, run, after, every = 1 }] of Object.entries(cases)) {
      if (round % Math.min(every, rounds) !== 0) continue;
      await before?.();
      const start = performance.now();
      const own = await run();
      const time = typeof own === "number" ? own : performance.now() - start;
      await after?.();
      if (round > 0) times[name].push(time);
    }
  }
  const median = (list) =>
    list.includes(Infinity) ? Infinity : list.sort((a, b) => a - b)[list.length >> 1];
  return Object.fromEntries(Object.entries(times).map(([name, list]) => [name, median(list)]));
}

/** The peak memory of the largest process that a command waits for. */
export async function peakMegabytes(machine, command, options) {
  const file = join(machine.root, "peak");
  await succeed(machine.spawn(["time", "-o", file, "-f", "%M", ...command], options));
  return Number(machine.read(file)) * 1024 / 1e6;
}

export const ms = (time) => `${time < 100 ? time.toFixed(1) : Math.round(time)} ms`;
export const count = (number) => number.toLocaleString("en");
export const verdict = (holds) => holds ? "holds" : "MISSED";

export function printTable(title, [header, ...rows]) {
  console.log(
    `### ${title}\n\n${
      [
        header,
        header.map(() => "---"),
        ...rows,
      ].map((row) => `| ${row.join(" | ")} |`).join("\n")
    }\n`,
  );
}
