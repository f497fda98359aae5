import assert from "node:assert/strict";
import { join } from "node:path";

export const peer = (path) => join(Deno.env.get("PEER_MODULES"), path);

/** An empty script, run the plain way by the same Deno that the program has. */
export function emptyScript(machine) {
  machine.write("../empty/empty.js", "");
  return {
    run: () =>
      succeed(machine.spawn([Deno.execPath(), "run", "empty.js"], { cwd: "../empty", input: "" })),
  };
}

export async function succeed(running) {
  const { code, stdout, stderr } = await running;
  assert.equal(code, 0, stdout + stderr);
}

/**
 * The median milliseconds of each case. The cases take turns, so that a busy moment hits all alike,
 * and the first round is not counted. `before` and `after` are not timed; a `run` that gives a number
 * has timed itself.
 */
export async function medians(cases, { rounds, each = () => {} }) {
  const times = Object.fromEntries(Object.keys(cases).map((name) => [name, []]));
  for (let round = 0; round <= rounds; round++) {
    await each(round);
    for (const [name, { before, run, after }] of Object.entries(cases)) {
      await before?.();
      const start = performance.now();
      const own = await run();
      const time = typeof own === "number" ? own : performance.now() - start;
      await after?.();
      if (round > 0) times[name].push(time);
    }
  }
  return Object.fromEntries(
    Object.entries(times).map((
      [name, list],
    ) => [name, list.sort((a, b) => a - b)[list.length >> 1]]),
  );
}

/** The peak memory of a command's largest process, as a table cell. */
export async function peakMemory(machine, args, options) {
  await succeed(
    machine.spawn([
      "time",
      "-o",
      join(machine.root, "peak"),
      "-f",
      "%M",
      machine.program,
      ...args.split(" "),
    ], options),
  );
  return `${Math.round(Number(machine.read("../peak")) * 1024 / 1e6)} MB`;
}

export const ms = (time) => `${time < 100 ? time.toFixed(1) : Math.round(time)} ms`;
export const ratio = (a, b) => a === undefined ? "-" : (a / b).toFixed(2);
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

const fileName = (n) => `src/m${n % 97}/p${n % 13}/file${n}.ts`;

/** Makes the project a pushed repository of source-like files. */
export async function sourceRepository(machine, files) {
  for (let n = 0; n < files; n++) {
    machine.write(fileName(n), `export const value${n} = ${n};\n`.repeat(20 + n % 40));
  }
  // No peer is to spend time on another's folder.
  machine.write(".gitignore", ".jj\n.handoff\n");
  await machine.repository();
  // As in any checkout that has been there a while, git can trust its stat data.
  await machine.sh(
    "git gc -q; sleep 1.1; git update-index -q --really-refresh --force-write-index; sync",
  );
}

/** Gives files content that they have never had. */
export function editFiles(machine, count) {
  const line = `// ${crypto.randomUUID()}\n`;
  for (let n = 0; n < count; n++) {
    Deno.writeTextFileSync(machine.path(fileName(n)), line, { append: true });
  }
}
