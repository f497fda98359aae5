import assert from "node:assert/strict";
import { listNames } from "../../lib/system/files.ts";
import { canMount, has, LINUX, test, THOROUGH, until, WINDOWS } from "../support/machine.ts";

async function prepare(machine) {
  await machine.repository();
  machine.write("a.txt", "first\n");
  machine.enable();
}

/** Makes each `git status` wait until the test lets it go on. */
async function holdGit(machine) {
  await machine.fakeGit(
    `[ "$1" != status ] || { echo >> "${machine.root}/calls"; while [ ! -e "${machine.root}/go" ]; do sleep 0.05; done; }`,
  );
  return {
    calls: () => machine.read("../calls")?.length ?? 0,
    release: () => machine.write("../go", ""),
  };
}

const workers = (machine) =>
  machine.processes().filter(({ command }) => command.includes("checkpoint-worker"));
const lastError = async (machine) => (await machine.json("auto-handoff status")).lastError;

test(
  "50 hooks during a running save return at once and merge into one more",
  { needs: LINUX },
  async (machine) => {
    await prepare(machine);
    const git = await holdGit(machine);
    await machine.fire();
    await until(git.calls);
    await Promise.all(
      Array.from(
        { length: 50 },
        (_, n) => machine.fire({}, { flags: n === 20 ? ["--limit-hit"] : [] }),
      ),
    );
    await until(() => workers(machine).length === 1);
    git.release();
    await machine.settle();
    assert.deepEqual([git.calls(), machine.receipt().trigger], [2, "limit"]);
    await until(() => machine.processes().length === 0);
  },
);

test("a busy machine runs three workers, and drops no save", { needs: LINUX }, async (machine) => {
  await prepare(machine);
  const git = await holdGit(machine);
  const sessions = Array.from({ length: 7 }, (_, n) => `s-${n}`);
  for (const session_id of sessions) {
    await machine.sh(`cp -a project ${session_id}`, { cwd: ".." });
    await machine.fire({ session_id, cwd: machine.path(`../${session_id}`) });
  }
  await until(() => git.calls() === 3 && workers(machine).length === 3);
  git.release();
  await machine.settle();
  assert.deepEqual(
    sessions.map((session) => machine.receipt(session, machine.path(`../${session}`)).files),
    sessions.map(() => 1),
  );
});

test("the deadline ends a hanging git and its children, keeps the old receipt, and backs off", {
  needs: LINUX,
}, async (machine) => {
  await prepare(machine);
  const good = await machine.turn();
  machine.limit({ deadline: "1s" });
  const mend = await machine.fakeGit(`trap '' TERM; sleep 1000 & sleep 1000`);
  machine.write("a.txt", "second\n");
  assert.deepEqual(await machine.turn(), good);
  await until(() => machine.processes().length === 0);
  mend();
  assert.match((await lastError(machine)).message, /deadline of 1s/);
  machine.limit({});
  machine.enable("1h");
  Deno.removeSync(good.diffPath);
  assert.deepEqual(await machine.turn(), good);
  assert.notEqual((await machine.turn({}, { flags: ["--limit-hit"] })).id, good.id);
  assert.equal(await lastError(machine), null);
});

test(
  "killed workers touch nothing and block nothing; the next one sweeps up and makes their save",
  { needs: LINUX },
  async (machine) => {
    await prepare(machine);
    await machine.sh("git clone -q . nested; head -c 500000 /dev/urandom > big");
    const before = await machine.files(".", { git: true });
    const mend = await machine.fakeGit(`[ "$1" != diff-tree ] || kill -9 0`);
    for (let kills = 0; kills < 5; kills++) {
      await machine.fire();
      await until(() => machine.processes().length === 0);
      assert.notDeepEqual(listNames(machine.state("store", "tmp")), []);
    }
    mend();
    assert.equal(machine.receipt(), null);
    assert.equal((await machine.json("auto-handoff status")).pending, 1);
    await machine.turn({ session_id: "another" });
    await machine.idle();
    assert.equal(machine.receipt().files, 2);
    assert.deepEqual(listNames(machine.state("store", "tmp")), []);
    assert.deepEqual(await machine.files(".", { git: true }), before);
  },
);

test(
  "missing git keeps the old receipt and shows in status",
  { needs: !WINDOWS },
  async (machine) => {
    await prepare(machine);
    const good = await machine.turn();
    machine.write("a.txt", "second\n");
    assert.deepEqual(await machine.turn({}, { env: { PATH: machine.bin } }), good);
    assert.match(
      await machine.ok("auto-handoff status"),
      /Last failure: .* in .*project: Cannot start git: it is not on PATH/,
    );
    const { stderr } = await machine.refuses("checkpoint save", /not on PATH/, {
      env: { PATH: machine.bin },
    });
    assert.equal(stderr, "error: Cannot start git: it is not on PATH\nhint: Install git\n");
  },
);

test("a git that fails is never reported as a good save", { needs: !WINDOWS }, async (machine) => {
  await prepare(machine);
  const good = await machine.turn();
  await machine.sh("git commit -q --allow-empty -m c; echo 2 > a.txt; git add .; echo 3 > a.txt");
  for (
    const command of ["status", "pack-objects", "diff-tree"]
  ) {
    await machine.fakeGit(`[ "$1" != ${command} ] || { echo "fatal: broken" >&2; exit 128; }`);
    assert.deepEqual(await machine.turn(), good);
    assert.equal((await lastError(machine)).message, `git ${command} failed: broken`);
  }
});

test(
  "a full disk keeps the old receipt and shows in status",
  { needs: await canMount() },
  async (machine) => {
    await machine.repository();
    await using _disk = await machine.mountSmallDisk("~/.specweave", "2m");
    await machine.ok("auto-handoff on --every 0");
    machine.write("a.txt", "first\n");
    const good = await machine.turn();
    await machine.sh("head -c 4000000 /dev/urandom > big");
    assert.deepEqual(await machine.turn(), good);
    assert.match((await lastError(machine)).message, /No space left|Out of diskspace/);
    await machine.sh("rm big; cat /dev/zero > ~/.specweave/filler 2>/dev/null || true");
    assert.deepEqual(await machine.turn(), good);
    assert.match((await lastError(machine)).message, /Cannot start a save: No space left/);
    await machine.sh("rm ~/.specweave/filler; git checkout -q .");
    await machine.restore(good.id);
    assert.equal(machine.read("a.txt"), "first\n");
  },
);

test("saves never disturb a user who is adding and committing", async (machine) => {
  await prepare(machine);
  const user = machine.sh(
    `for n in $(seq 60); do touch b.txt; echo $n > a.txt; git add -A; git commit -qm $n; done`,
  );
  for (let turn = 0; turn < 6; turn++) await machine.turn();
  await user;
  assert.equal(await lastError(machine), null);
  assert.equal(
    await machine.sh("git rev-list --count HEAD; git ls-tree --name-only HEAD"),
    "61\na.txt\nb.txt",
  );
  for (const { id } of await machine.json("checkpoint list")) {
    await machine.restore(id, `--to ../${id}`);
  }
});

test("memory stays under 150 MB for a large diff and a huge transcript", {
  needs: THOROUGH && LINUX && has("time"),
}, async (machine) => {
  await machine.repository("head -c 40000000 /dev/urandom > big.bin");
  await machine.sh(
    `echo x >> big.bin; seq 5000000 > big.txt; head -c 9000000 /dev/zero | tr '\\0' x > ../t.jsonl; truncate -s 5G ../t.jsonl`,
  );
  const peak = await machine.workerPeakMegabytes({ transcript_path: machine.path("../t.jsonl") });
  assert.ok(peak < 150, `${peak} MB`);
  assert.equal(machine.receipt().files, 2);
});
