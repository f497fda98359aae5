import assert from "node:assert/strict";
import * as fc from "fast-check";
import { listNames } from "../../../lib/system/files.ts";
import { FIXTURES, test, WINDOWS } from "../../support/machine.ts";
import { property } from "../../support/property.ts";

const HOME = "~/.fd-plan/shop";
const [STATE, CHECKPOINT] = [`${HOME}/STATE.md`, `${HOME}/checkpoint.json`];
const SAMPLES = listNames(`${FIXTURES}/flowdeck`);
const OUR_KEYS = /^(status|steps_complete|last_updated):/;

function workspace(machine, sample) {
  machine.cwd = machine.path("../shop");
  Deno.mkdirSync(machine.cwd);
  if (sample) machine.copyFixture(`flowdeck/${sample}`, HOME);
}

/** As FlowDeck reads it: keys in column 0, the last one winning. */
const keyOf = (machine, key) =>
  machine.read(STATE).split(/\r?\n/).findLast((line) => line.startsWith(`${key}:`))?.slice(
    key.length + 1,
  ).trim();
const withoutTimes = (machine) =>
  [STATE, CHECKPOINT].map((path) =>
    machine.read(path).replace(/(saved_at"|last_updated): ".*"/g, "")
  );
const otherLines = (text) =>
  text.split(/\r?\n/).filter((line) => !OUR_KEYS.test(line.replace(/^\uFEFF/, "")));

const FORMS = {
  "as it is": (text) => text,
  "with a BOM and CRLF": (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`,
};
for (const sample of SAMPLES) {
  for (const [form, save] of Object.entries(FORMS)) {
    test(`${sample} ${form} gives its expected result, twice`, async (machine) => {
      workspace(machine, sample);
      const { project, topic, phases, blockers, status, steps_complete, state_status } = machine
        .readJson(`${HOME}/expected.json`);
      for (const path of [STATE, CHECKPOINT, `${HOME}/${topic}/plan.md`]) {
        machine.write(path, save(machine.read(path)));
      }
      const before = machine.read(STATE);
      const checkpoint = await machine.json("fd-checkpoint");
      assert.deepEqual(checkpoint, {
        ...checkpoint,
        version: "1",
        project,
        topic,
        phases,
        blockers,
        status,
        worktrees: [],
      });
      assert.deepEqual(machine.readJson(CHECKPOINT), checkpoint);
      assert.deepEqual([keyOf(machine, "steps_complete"), keyOf(machine, "status")], [
        `[${steps_complete.join(", ")}]`,
        state_status,
      ]);
      assert.equal(keyOf(machine, "last_updated"), `"${checkpoint.saved_at}"`);
      assert.deepEqual(otherLines(machine.read(STATE)), otherLines(before));
      const first = withoutTimes(machine);
      await machine.ok("fd-checkpoint");
      assert.deepEqual(withoutTimes(machine), first);
    });
  }
}

test("a free-form STATE.md, wave 0, lettered steps and a failed verify", async (machine) => {
  workspace(machine);
  const notes =
    '# Notes\n- topic: old-name\n- status: whatever\n---\nplan_file: C:\\x\\plan.md\ntopic: "cart"\nblockers: ["Say "no", $& twice", "b"]';
  machine.write(STATE, `${notes}\nstatus: verified\nsteps_complete:\n  - 7\nnote: last`);
  machine.write(
    `${HOME}/cart/plan.md`,
    "## wave 0 (setup)\n- [x] Step 0: a\n## Wave 1 — más\n- [x] **Step 1**: b\n- [ ] Step 1b: c\n## Wave 2\n- [x] Step 2a: d\n### Risks\n- [ ] Step 9: e\n",
  );
  machine.write(CHECKPOINT, {
    current_command: "fd-verify",
    current_stage: "failed",
    blockers: ["3 tests fail"],
  });
  assert.partialDeepStrictEqual(await machine.json("fd-checkpoint"), {
    topic: "cart",
    phases: { 0: "complete", 1: "in_progress", 2: "complete" },
    blockers: ['Say "no", $& twice', "b", "3 tests fail"],
    current_stage: "failed",
  });
  assert.equal(
    withoutTimes(machine)[0],
    `${notes}\nstatus: verified\nsteps_complete: [0, 1, 7]\nnote: last\n`,
  );
  assert.equal(
    (await machine.json("fd-checkpoint --command fd-verify --stage complete")).blockers.length,
    2,
  );
});

test("keys in another case or spacing, and pasted colours, read like clean ones", async (machine) => {
  workspace(machine, "01-ticked-mid-wave");
  machine.write(
    STATE,
    "Status : Verified\nSteps_Complete: [ 4 ]\n\n## BLOCKERS:\n\x1b[31m* Tests fail\x1b[0m\n",
  );
  assert.partialDeepStrictEqual(await machine.json("fd-checkpoint"), {
    blockers: ["Tests fail"],
    phases: { 2: "complete" },
  });
  assert.match(machine.read(STATE), /^Status : Verified\nsteps_complete: \[1, 2, 3, 4\]\n/);
});

const stateLine = fc.oneof(
  fc.constantFrom(
    "---",
    "",
    "status: ready",
    "status: complete",
    "status: blocked",
    "steps_complete: [2, 1]",
    "last_updated:",
    'topic: "gift-cards"',
    "topic: other",
    "## Blockers",
    "- a $& b",
    "  nested: 1",
  ),
  fc.stringMatching(/^[ -~é]{0,30}$/).filter((line) => !/^(topic|status)/i.test(line)),
);
const storedFields = fc.tuple(
  fc.dictionary(
    fc.oneof(fc.constant("__proto__"), fc.string().map((key) => `x${key}`)),
    fc.jsonValue({ maxDepth: 2 }),
    { maxKeys: 4 },
  ),
  fc.record({
    topic: fc.constantFrom("gift-cards", "earlier"),
    current_command: fc.constantFrom("fd-task", "fd-review", "fd-execute", "fd-verify", "fd-done"),
    current_stage: fc.constantFrom("complete", "wave-3", "failed"),
    status: fc.constantFrom("done", "in_progress"),
    files_written: fc.constant(["~/.fd-plan/shop/old.md"]),
  }, { requiredKeys: [] }),
);

property(
  "no field is dropped, no other line changes, and a second run changes only timestamps",
  {
    runs: 30,
    of: fc.tuple(
      fc.array(stateLine, { maxLength: 14, size: "max" }),
      storedFields,
      fc.constantFrom("\n", "\r\n"),
    ),
  },
  async (machine, [lines, [unknown, known], end]) => {
    workspace(machine, "01-ticked-mid-wave");
    const state = lines.map((line) => line + end).join("");
    machine.write(STATE, state);
    machine.write(CHECKPOINT, { ...unknown, ...known });
    const checkpoint = await machine.json("fd-checkpoint");
    for (const [key, value] of Object.entries(unknown)) {
      assert.equal(JSON.stringify(checkpoint[key]), JSON.stringify(value));
    }
    for (const path of known.files_written ?? []) {
      assert.ok(checkpoint.files_written.includes(path));
    }
    assert.deepEqual(otherLines(machine.read(STATE)), otherLines(state));
    const first = withoutTimes(machine);
    await machine.ok("fd-checkpoint");
    assert.deepEqual(withoutTimes(machine), first);
  },
);

test("runs at the same time lose nothing, and long numbers keep their digits", async (machine) => {
  workspace(machine, "01-ticked-mid-wave");
  machine.write(CHECKPOINT, '{"id": 12345678901234567890}');
  const files = Array.from({ length: 10 }, (_, n) => `${HOME}/n${n}.md`);
  await Promise.all(
    files.map((file, n) => machine.ok(`fd-checkpoint --file ${n % 2 ? file : machine.path(file)}`)),
  );
  assert.deepEqual(machine.readJson(CHECKPOINT).files_written.sort(), [
    `${HOME}/gift-cards/plan.md`,
    ...files,
  ]);
  assert.match(machine.read(CHECKPOINT), /12345678901234567890/);
});

test("a damaged checkpoint is kept beside the new one; an unknown version is refused", async (machine) => {
  workspace(machine, "01-ticked-mid-wave");
  const state = machine.read(STATE);
  machine.write(CHECKPOINT, { version: "2" });
  await machine.refuses("fd-checkpoint", /version is not "1"/);
  assert.deepEqual([machine.read(STATE), machine.readJson(CHECKPOINT)], [state, { version: "2" }]);
  for (const damaged of ['{"version": "1", "top', "[1]"]) {
    machine.write(CHECKPOINT, damaged);
    assert.equal((await machine.json("fd-resume")).source, "STATE.md");
    const { stderr } = await machine.run("fd-checkpoint");
    assert.equal(machine.read(/kept as (.*)/.exec(stderr)[1]), damaged);
    assert.equal(machine.readJson(CHECKPOINT).topic, "gift-cards");
  }
});

test(
  "a topic that points outside the workspace is refused",
  { needs: !WINDOWS },
  async (machine) => {
    workspace(machine, "01-ticked-mid-wave");
    Deno.symlinkSync(machine.cwd, machine.path(`${HOME}/link`));
    for (const topic of ["../other", "..", machine.cwd, "link"]) {
      machine.write(STATE, `topic: "${topic}"\n`);
      const before = await machine.files(HOME);
      for (const command of ["fd-checkpoint", "fd-resume"]) {
        await machine.refuses(
          command,
          /points outside/,
        );
      }
      assert.deepEqual(await machine.files(HOME), before);
    }
  },
);

test("worktrees come from git, without the merged, the deleted and the user's own", async (machine) => {
  workspace(machine, "01-ticked-mid-wave");
  await machine.repository();
  await machine.sh(`for name in fd-shop-wave-1 fd-shop-wave-2 fd-shop-wave-3 fd-shop-wave-4 mine; do
      git worktree add -q ../$name; git -C ../$name commit -q --allow-empty -m $name; done
    git merge -q fd-shop-wave-1 fd-shop-wave-3 -m merge; touch ../fd-shop-wave-3/edit; rm -rf ../fd-shop-wave-4; mkdir sub`);
  assert.deepEqual((await machine.json("fd-checkpoint", { cwd: "sub" })).worktrees, [
    "fd-shop-wave-2",
    "fd-shop-wave-3",
  ]);
});

test("an automatic checkpoint saves the plan too, and makes no workspace", async (machine) => {
  workspace(machine, "01-ticked-mid-wave");
  machine.enable();
  await machine.turn();
  await machine.turn({ session_id: "s-2", cwd: machine.path("../project") });
  assert.equal(keyOf(machine, "steps_complete"), "[1, 2, 3]");
  assert.deepEqual(listNames(machine.path("~/.fd-plan")), ["shop"]);
});
