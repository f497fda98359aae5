import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Journal } from "../../lib/store/journal.ts";
import { listNames } from "../../lib/system/files.ts";
import { sleep, until } from "../support/machine.ts";
import { stateFiles } from "../store/inspect.ts";
import { seeded } from "../support/property.ts";

/** A number of rounds, cut down in the short form. */
export const scaled = (rounds) =>
  Math.max(2, Math.round(rounds * Number(Deno.env.get("SOAK_SCALE"))));

/** Seeded fractions of an operation's duration, at which to kill it. */
export async function moments(rounds) {
  const permille = fc.noBias(fc.integer({ min: 100, max: 1000 }));
  return (await fc.sample(permille, { ...seeded(1), numRuns: scaled(rounds) })).map((n) =>
    n / 1000
  );
}

/** How long an operation takes when left alone, so that kills land inside it. */
export async function durationOf(operation) {
  const start = performance.now();
  await operation();
  return performance.now() - start;
}

/** Starts a command and kills its whole process group; says whether it was still running. */
export async function kill(machine, args, { after, input = undefined }) {
  const running = machine.run(args, { detached: true, input });
  await sleep(after);
  killIfThere(-running.pid);
  const { code } = await running;
  await until(() => machine.processes().length === 0);
  return code === 137;
}

/** Kills the machine's workers with their gits; says whether there were any. */
export async function killWorkers(machine) {
  const running = machine.processes();
  for (const { pid } of running) killIfThere(-pid);
  await until(() => machine.processes().length === 0);
  return running.length > 0;
}

function killIfThere(pid) {
  try {
    Deno.kill(pid, "SIGKILL");
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  }
}

/** Runs rounds until so many kills have hit a running operation. Each gets its delay. */
export async function campaign({ kills, duration }, round) {
  const fractions = await moments(kills);
  let [hits, rounds, haste] = [0, 0, 1];
  while (hits < fractions.length) {
    assert.ok(rounds < 6 * fractions.length, "Too few kills landed");
    const fraction = fractions[rounds++ % fractions.length];
    // Until then the program is only starting.
    const isHit = await round((0.2 + 0.8 * fraction) * duration * haste, rounds);
    if (isHit) hits++;
    // The operation may have been timed while the machine was busier.
    haste = isHit ? Math.min(1, haste * 1.1) : haste * 0.7;
  }
  console.log(`${hits} kills in ${rounds} rounds`);
}

/** What Claude Code sends before a shell call. */
export function beforeCall(machine, fields = {}) {
  return JSON.stringify({
    session_id: "s-1",
    cwd: machine.cwd,
    hook_event_name: "PreToolUse",
    tool_name: "Bash",
    tool_input: { command: "make" },
    tool_use_id: crypto.randomUUID(),
    ...fields,
  });
}

/** Every step as it is stored, with its worktree. */
export function storedSteps(machine) {
  return listNames(machine.state("store", "worktrees")).flatMap((name) => {
    const { log, worktree } = new Journal(machine.state("store", "worktrees", name));
    return [...log.after(0)].map((step) => ({ ...step, worktree }));
  });
}

/** Makes numbered states of a checkout, and checks that checkpoints give them back. */
export class Rounds {
  #states = new Map();

  constructor(machine) {
    this.machine = machine;
  }

  async next() {
    const round = `${this.#states.size}\n`;
    await this.machine.sh(`[ $((${round} % 5)) != 0 ] || git commit -qam round --allow-empty
      echo ${round.trim()} | tee round >> a.txt; git add a.txt; echo more >> a.txt; head -c 20000 /dev/urandom > blob`);
    this.#states.set(round, await this.machine.checkout());
  }

  async assertAllRestore() {
    const { machine } = this;
    const receipts = await machine.json("checkpoint list");
    assert.ok(receipts.length > 0);
    // On a busy machine a save can run out of time, and says so.
    const late = new Set(storedSteps(machine).filter(({ late }) => late).map(({ id }) => id));
    for (const { id } of receipts.filter(({ id }) => !late.has(id))) {
      await machine.restore(id, "--to ../check");
      assert.deepEqual(
        await machine.checkout("../check"),
        this.#states.get(machine.read("../check/round")),
      );
      await machine.sh("rm -rf ../check");
    }
    for (const path of stateFiles(machine, /current\.json$/)) {
      const { id, docPath } = machine.readJson(path);
      assert.ok(receipts.some((receipt) => receipt.id === id) && machine.exists(docPath));
    }
  }
}

/** No process and no temporary file is left, once one more save and a prune have run. */
export async function assertTidy(machine) {
  machine.enable();
  await machine.turn({ session_id: "last" });
  await until(() => machine.processes().length === 0);
  // Leftovers are taken only once they are too old to be a running process's.
  await machine.sh(
    `find ~/.specweave \\( -name '*.tmp' -o -name '*.lock' \\) -exec touch -d '-2 minutes' {} +`,
  );
  await machine.turn({ session_id: "last" });
  await until(() => machine.processes().length === 0);
  await machine.ok("checkpoint prune");
  const temporary =
    `\\( -name '*.tmp' -o -name 'tmp_*' -o -name '*.lock' -o -path '*/store/tmp/*' -o -path '*/queue/*.json' \\)`;
  assert.equal(await machine.sh(`find .. ${temporary}`), "");
}
