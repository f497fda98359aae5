import assert from "node:assert/strict";
import { join } from "node:path";
import { currentAgent } from "../../../lib/tools/agent.ts";
import { loadBoard, nextTask } from "../../../lib/frameworks/specweave/board.ts";
import { isTaken } from "../../../lib/frameworks/specweave/fold.ts";
import { candidateIncrements, findProject } from "../../../lib/frameworks/specweave/project.ts";
import { parseTasks } from "../../../lib/frameworks/specweave/tasks.ts";
import { planClaims } from "../../../lib/frameworks/specweave/plan_claims.ts";
import { test } from "../../support/machine.ts";

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));

for (const name of ["spec-tasks", "legacy-tasks-md", "umbrella-two-active"]) {
  test(`${name} reads as expected`, (machine) => {
    machine.copyFixture(`specweave/${name}`);
    const expected = machine.readJson("expected.json");
    const directory = join(machine.cwd, expected.cwd);
    const project = findProject(directory);
    assert.deepEqual(project, {
      root: join(machine.cwd, expected.root),
      lease: expected.leaseHours * 3_600_000,
    });
    const candidates = candidateIncrements(project);
    assert.deepEqual(candidates.map(({ id }) => id), expected.candidates);
    for (const increment of candidates) {
      const wanted = expected.increments[increment.id];
      const board = loadBoard(increment, { project, now: Date.parse(expected.now) });
      const releasedFor = (id) =>
        planClaims(directory, { agent: { id } }).released.filter((claim) =>
          claim.increment === increment.id
        );
      assert.deepEqual({
        tasksFile: board.tasksFile,
        tasks: Object.fromEntries(
          board.tasks.map(({ id, status, by }) => [id, by ? { status, by } : { status }]),
        ),
        next: mapValues(wanted.next, (_, agent) => nextTask(board, agent)?.id ?? null),
        claims: mapValues(
          Object.groupBy(board.tasks.filter(isTaken), ({ by }) => by),
          (tasks) => tasks.map(({ id }) => id),
        ),
        handoffReleases: mapValues(
          wanted.claims,
          (_, agent) => releasedFor(agent).map(({ task }) => task),
        ),
        criteriaMet: Object.fromEntries(board.criteria.map(({ id, met }) => [id, met])),
        malformedLines: board.malformedLines,
        ignoredEvents: board.ignoredEvents,
        pendingHandoff: board.pendingHandoff,
      }, wanted);
    }
  });
}

Deno.test("a task's fields are read in each of their spellings", () => {
  const { tasks, warnings } = parseTasks(
    "\uFEFF### T-10: Late\r\n- **AC**: AC-01, ac-02 | **Files**: `.\\src\\a.ts`, b.ts | **Test**: `ls | wc`\r\n" +
      "### T-02 Early\r\n**Files Affected**:\r\n- `c.ts` (new)\r\n**Dependencies:** T-10\r\n```\r\n### T-03 Fenced\r\n```\r\n### T-4 Short\r\n",
  );
  assert.deepEqual(
    tasks.map((
      { id, criteria, files, test, dependencies },
    ) => [id, criteria, files, test, dependencies]),
    [
      ["T-02", [], ["c.ts"], undefined, ["T-10"]],
      ["T-10", ["AC-01", "AC-02"], ["src/a.ts", "b.ts"], "ls | wc", []],
    ],
  );
  assert.deepEqual(warnings, [
    "line 10: a task id is T-, two or more digits and at most one letter",
  ]);
});

Deno.test("the agent is worked out as SpecWeave does", () => {
  const cases = [
    [{}, "cli@desk"],
    [{ CLAUDECODE: "1", CODEX_SANDBOX: "1" }, "claude@desk"],
    [{ CODEX_HOME: "/x" }, "cli@desk"],
    [{ AI_AGENT: "grok_1.0" }, "grok@desk"],
    [{ AI_AGENT: "Aider 2" }, "aider@desk"],
    [{ SPECWEAVE_TOOL: "My Tool!", GEMINI_CLI: "1" }, "mytool@desk"],
    [{ SPECWEAVE_AGENT: "night-shift" }, "night-shift"],
    [{ CODEX_CLOUD: "1", SPECWEAVE_HOST: "" }, "codex@cloud"],
  ];
  for (const [env, id] of cases) {
    assert.equal(currentAgent({ SPECWEAVE_HOST: "Desk", ...env }).id, id);
  }
});
