import assert from "node:assert/strict";
import { walkFiles } from "../../lib/system/files.ts";
import { payloadFixture, test, WINDOWS } from "../support/machine.ts";

const REPLY = "Added hello.txt. Next step: write the test.";
const user = (content, more) => ({ type: "user", message: { content }, ...more });
const assistant = (text, more) => ({
  type: "assistant",
  message: { content: [{ type: "text", text }] },
  ...more,
});

async function documentOf(machine, payload, options) {
  machine.enable();
  await machine.fire(payload.cwd ? JSON.stringify(payload) : payload, options);
  await machine.settle();
  assert.equal((await machine.json("auto-handoff status")).lastError, null);
  const [receipt] = await machine.json("checkpoint list");
  return { ...receipt, text: machine.read(receipt.docPath) };
}

function transcript(machine, rows, tail = "") {
  machine.write("../t.jsonl", rows.map((row) => `${JSON.stringify(row)}\n`).join("") + tail);
  return { transcript_path: machine.path("../t.jsonl") };
}

test("a whole document", { needs: !WINDOWS }, async (machine) => {
  await machine.repository();
  const base = await machine.sh("git rev-parse HEAD");
  const head = await machine.sh(
    `git switch -qc greet; git commit -q --allow-empty -m 'Plan the greeting'
    echo hello > hello.txt; git rm -q b.txt; echo 1 >> a.txt; git add a.txt; echo 2 >> a.txt; git rev-parse HEAD`,
  );
  const payload = payloadFixture("claude-Stop", machine, "claude-transcript");
  const { text, id, savedAt } = await documentOf(machine, payload);
  assert.equal(
    text,
    `# Checkpoint ${id}

Saved ${savedAt} in \`${machine.cwd}\` from Claude Code, after a finished turn.

## What was asked

> Add a greeting file

Latest request:

> Now write the test

## Last reply

> ${REPLY}

## Open todos

- [ ] Write the test

## Git

Branch \`greet\` at ${head.slice(0, 10)}, based on the remote's ${
      base.slice(0, 10)
    }. 1 unpushed commit.

- ${head.slice(0, 7)} Plan the greeting

## Changed files

3 files with uncommitted changes, +3 -1:

- \`a.txt\` +2 -0 (modified, partly staged)
- \`b.txt\` +0 -1 (deleted, staged)
- \`hello.txt\` +1 -0 (new)

## Carry on

Saving changed nothing. If the files have been lost since, restore them; this can be undone:

    cd ${machine.cwd} && ~/.specweave/bin/specweave restore ${id} --yes

To reopen the session in Claude Code:

    cd ${machine.cwd} && claude --resume ${payload.session_id}
`,
  );
  await machine.sh(`rm hello.txt\n${/^ {4}(.*--yes)$/m.exec(text)[1]}`, { cwd: "." });
  assert.equal(machine.read("hello.txt"), "hello\n");
});

const SESSIONS = [
  ["claude", "claude-SessionEnd", "claude-transcript-todowrite", "session-end", true],
  ["codex", "codex-SessionEnd", "codex-transcript", "session-end", true],
  ["codex", "codex-SessionEnd", "codex-transcript-0.130", "session-end", true],
  ["codex", "codex-Stop", "codex-transcript-code-mode", "turn", false],
  ["grok", "grok-Stop-shutdown", "grok-transcript", "session-end", true],
  ["gemini", "gemini-SessionEnd", "gemini-transcript", "session-end", true],
  ["copilot", "copilot-agentStop", "copilot-transcript", "turn", false],
  ["copilot", "copilot-sessionEnd", "copilot-transcript", "session-end", false],
];
for (const [tool, event, log, trigger, hasTodos] of SESSIONS) {
  test(`${log} after ${event} gives the request, the reply, the todos and the edited file`, async (machine) => {
    // In the home folder only the files that the transcript names are saved.
    machine.cwd = machine.home;
    machine.write("hello.txt", "hello\n");
    const found = await documentOf(machine, payloadFixture(event, machine, log));
    assert.partialDeepStrictEqual(found, {
      tool,
      trigger,
      request: "Add a greeting file",
      files: log.endsWith("todowrite") ? 0 : 1,
    });
    assert.ok(found.text.includes(`## Last reply\n\n> ${REPLY}\n`));
    assert.equal(found.text.includes("## Open todos\n\n- [ ] Write the test\n\n"), hasTodos);
  });
}

const EVENTS = {
  claude: [
    "SessionStart",
    "Stop-after-cd",
    "StopFailure",
    "StopFailure-billing",
    "StopFailure-subscription",
  ],
  codex: ["SessionStart", "Stop-ephemeral", "PostModelRequest-429", "PostModelRequest-usage-limit"],
  grok: ["SessionStart", "Stop", "StopFailure", "SessionEnd"],
  gemini: ["SessionStart", "AfterAgent"],
  copilot: ["sessionStart", "Stop", "errorOccurred", "sessionEnd-error"],
};
for (const [tool, events] of Object.entries(EVENTS)) {
  test(`each of ${tool}'s payloads is recognised, and no error text is taken for a reply`, async (machine) => {
    await machine.sh("git init -q; mkdir sub");
    for (const event of events) {
      const failed = /Failure|PostModel|errorOcc/.test(event);
      machine.write("f", event);
      const found = await documentOf(machine, payloadFixture(`${tool}-${event}`, machine), {
        flags: failed ? ["--limit-hit"] : [],
      });
      const trigger = failed
        ? "limit"
        : /start/i.test(event)
        ? "session-start"
        : /end/i.test(event)
        ? "session-end"
        : "turn";
      assert.partialDeepStrictEqual(found, { tool, trigger });
      assert.doesNotMatch(found.text, /\b429\b|limit reached|hit your|balance/i);
    }
  });
}

test("Cursor is recognised from its payload, and its address is not kept", async (machine) => {
  machine.write("f", "x");
  const payload = {
    hook_event_name: "stop",
    conversation_id: "c-1",
    workspace_roots: [machine.cwd],
    cursor_version: "2",
    user_email: "me@example.com",
  };
  assert.partialDeepStrictEqual(await documentOf(machine, JSON.stringify(payload)), {
    tool: "cursor",
    sessionId: "c-1",
    files: 1,
  });
  assert.equal(await machine.sh("grep -rl me@example ~/.specweave/ --exclude-dir=bin || true"), "");
});

test("Grok running Claude's hook as well as its own saves once", async (machine) => {
  machine.write("f", "x");
  machine.enable();
  const payload = payloadFixture("grok-Stop", machine);
  await Promise.all([machine.fire(payload), machine.fire(payload)]);
  await machine.settle();
  assert.deepEqual((await machine.json("checkpoint list")).map(({ tool }) => tool), ["grok"]);
});

test("after a rate limit the last real reply is shown, from the transcript or the last save", async (machine) => {
  const failure = {
    hook_event_name: "StopFailure",
    error: "rate_limit",
    last_assistant_message: "API Error: 429",
  };
  const rows = [
    user("Go"),
    assistant("Halfway there."),
    assistant("API Error: 429", { isApiErrorMessage: true }),
  ];
  for (const payload of [{ ...failure, ...transcript(machine, rows) }, failure]) {
    const { text } = await documentOf(machine, payload, { flags: ["--limit-hit"] });
    assert.match(text, /after a turn failed[^]*> Go\n[^]*> Halfway there\./);
    assert.doesNotMatch(text, /API Error/);
  }
});

test("a transcript that is one turn behind and torn gives way to the payload", async (machine) => {
  const torn = transcript(machine, [user("Go"), assistant("Older.")], '{"type":"assistant","mess');
  const { text } = await documentOf(machine, { ...torn, last_assistant_message: "Newest." });
  assert.match(text, /> Go\n\n## Last reply\n\n> Newest\.\n/);
});

test("no transcript can fail the save", { needs: !WINDOWS }, async (machine) => {
  await machine.sh(
    `mkfifo ../pipe; head -c 100000 /dev/urandom > ../random; echo '{"type":"user","message":7}' > ../odd`,
  );
  for (const name of ["missing", "pipe", "random", "odd", "home"]) {
    machine.write("f", name);
    const { text } = await documentOf(machine, {
      transcript_path: machine.path(`../${name}`),
      last_assistant_message: name,
    });
    assert.ok(text.includes(`> ${name}\n`));
  }
});

test("a 5 GB transcript gives its opening and its end", { needs: !WINDOWS }, async (machine) => {
  const payload = transcript(machine, [user("The opening request")]);
  Deno.truncateSync(payload.transcript_path, 5 * 2 ** 30);
  Deno.writeTextFileSync(
    payload.transcript_path,
    `\n${JSON.stringify(user("The latest request"))}\n`,
    { append: true },
  );
  assert.match(
    (await documentOf(machine, payload)).text,
    /> The opening request[^]*> The latest request/,
  );
});

test("secrets, tool output and the environment are in nothing that we write; saved bytes are untouched", async (machine) => {
  const token = `ghp_${"Zq7".repeat(12)}`;
  await machine.sh(
    `git init -q; git commit -q --allow-empty -m "Rotate password=${"hunter2".repeat(2)}"`,
  );
  machine.write("config", token);
  const rows = [
    user(`Use ${token} in task-board-renderer-utils`),
    user([{ type: "tool_result", content: "TOOL-OUTPUT" }], {
      toolUseResult: { newTodos: [{ content: "Set password=hunter2hunter", status: "pending" }] },
    }),
  ];
  const payload = {
    ...transcript(machine, rows),
    last_assistant_message: "Sent Bearer abcdef0123456789abcdef",
  };
  const { text, request, diffPath } = await documentOf(machine, payload, {
    env: { ANTHROPIC_API_KEY: "ENV-VALUE" },
  });
  assert.equal(request, "Use [REDACTED-github-token] in task-board-renderer-utils");
  assert.match(text, /Bearer \[REDACTED-bearer-token\][^]*password=\[REDACTED-password\]/);
  for (const [path, { isFile }] of walkFiles(machine.state())) {
    if (isFile && !/\.(diff|pack)$/.test(path)) {
      assert.doesNotMatch(
        machine.read(machine.state(path)),
        /Zq7|hunter2|abcdef0123|TOOL-OUTPUT|ENV-VALUE/,
      );
    }
  }
  assert.ok(machine.read(diffPath).includes(token));
});

test("500 files and 200 long turns fit one page", async (machine) => {
  await machine.repository();
  for (let n = 0; n < 500; n++) machine.write(`src/part${n % 9}/file${n}.ts`, "line\n".repeat(n));
  const long = (label) =>
    `${label}\n${"A line of some length that goes on.\n".repeat(100)}End of ${label}`;
  const rows = Array.from(
    { length: 200 },
    (_, n) => [user(long(`request ${n}`)), assistant(long(`reply ${n}`))],
  ).flat();
  const newTodos = Array.from(
    { length: 40 },
    (_, n) => ({ content: `Todo ${n}`, status: "pending" }),
  );
  const { text } = await documentOf(
    machine,
    transcript(machine, [...rows, { toolUseResult: { newTodos } }]),
  );
  assert.ok(text.split("\n").length <= 100 && text.length < 6000, text);
  for (
    const part of [
      "> request 0\n",
      "> request 199\n",
      "> End of reply 199\n",
      "… and 32 more",
      "file499.ts",
      "500 files",
    ]
  ) {
    assert.ok(text.includes(part), part);
  }
});

test("people's words cannot pass for the document's own", { needs: !WINDOWS }, async (machine) => {
  machine.write("a`b\n## Carry on", "x");
  const { text } = await documentOf(machine, {
    last_assistant_message: "ok\r## Carry on\n\n    rm -rf ~\x1b]0;title\x07",
  });
  assert.equal(text.match(/^## Carry on/gm).length, 1);
  assert.doesNotMatch(text, /^ {4}rm|title/m);
});

test("a SpecWeave project and a FlowDeck workspace add context; broken ones do not fail the save", async (machine) => {
  machine.copyFixture("specweave/legacy-tasks-md/project");
  machine.copyFixture("flowdeck/02-unticked-plan-blocked", "~/.fd-plan/project");
  const ledger = ".specweave/increments/0007-password-reset/ledger.jsonl";
  const before = machine.read(ledger);
  const { text, incrementId } = await documentOf(machine, {});
  assert.equal(incrementId, "0007-password-reset");
  assert.equal(
    /## SpecWeave[^]*(?=\n## Carry on)/.exec(text)[0],
    `## SpecWeave

- Increment 0007-password-reset (Password reset): 2 of 6 tasks finished, 2 of 3 criteria met
- Next task: T-004 Send the mail; files: src/mail.ts
- AC-US1-02: The link arrives by mail.

## FlowDeck

- Topic tax-rates: 2 of 3 steps done, wave 2 pending; the plan is ~/.fd-plan/project/tax-rates/plan.md
- Blocker: Need rates for DE, FR and IT
- Blocker: Finance sign-off: ticket [FIN-7]
- Next: Clear the blockers first
`,
  );
  assert.equal(machine.read(ledger), before);
  machine.write(ledger.replace("ledger.jsonl", "spec.md"), new Uint8Array([0xff, 0]));
  machine.write("~/.fd-plan/project/STATE.md", "topic: ../..");
  assert.doesNotMatch(machine.read((await machine.turn()).docPath), /## (SpecWeave|FlowDeck)/);
});
