import assert from "node:assert/strict";
import * as fc from "fast-check";
import { sleep, until } from "../support/machine.ts";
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
export async function kill(machine, args, delay) {
  const running = machine.run(args, { detached: true });
  await sleep(delay);
  await machine.spawn(["bash", "-c", `kill -9 -- -${running.pid}`]);
  const { code } = await running;
  await until(() => machine.processes().length === 0);
  return code === 137;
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
    for (const { id } of receipts) {
      await machine.restore(id, "--to ../check");
      assert.deepEqual(
        await machine.checkout("../check"),
        this.#states.get(machine.read("../check/round")),
      );
      await machine.sh("rm -rf ../check");
    }
    for (
      const path of (await machine.sh("ls ~/.specweave/checkpoints/*/current.json")).split("\n")
    ) {
      const { id, docPath } = machine.readJson(path);
      assert.ok(receipts.some((receipt) => receipt.id === id) && machine.exists(docPath));
    }
  }
}

/** No process and no temporary file is left, once one more save has run. */
export async function assertTidy(machine) {
  machine.enable();
  await machine.turn({ session_id: "last" });
  await until(() => machine.processes().length === 0);
  const temporary =
    `\\( -name '*.tmp' -o -name 'tmp_*' -o -name '*.lock' -o -path '*/store/tmp/*' -o -path '*/queue/*.json' \\)`;
  assert.equal(await machine.sh(`find .. ${temporary}`), "");
}
