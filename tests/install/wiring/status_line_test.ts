import assert from "node:assert/strict";
import { findGitBash } from "../../../lib/system/shell.ts";
import { payloadFixture, test, WINDOWS } from "../../support/machine.ts";

test("the status line shows folder, model, usage and the last checkpoint", async (machine) => {
  const payload = payloadFixture("claude-statusLine", machine);
  const line = (input) => machine.ok("statusline", { input: JSON.stringify(input) });
  assert.equal(await line(payload), "project · Sonnet 5.6 · 5h 42% · 7d 90% · no checkpoint yet\n");
  assert.equal(
    await line(payloadFixture("claude-statusLine-api-key", machine)),
    "project · Opus 5.6 · no checkpoint yet\n",
  );
  assert.equal(await line("junk"), "no checkpoint yet\n");
  machine.enable();
  await machine.turn({ session_id: payload.session_id });
  assert.match(await line(payload), / · saved \d+s ago\n$/);
});

test(
  "on leaves the status line alone unless asked, and then wraps it",
  { needs: !WINDOWS },
  async (machine) => {
    const statusLine = { type: "command", command: `printf '\\033[1m%s' "$(cat)"`, padding: 1 };
    const current = () => machine.readJson("~/.claude/settings.json").statusLine;
    machine.write("~/.claude/settings.json", { statusLine });
    await machine.ok("auto-handoff on");
    assert.deepEqual(current(), statusLine);
    await machine.ok("auto-handoff on --statusline");
    assert.match(current().command, /specweave" statusline --wrap /);
    assert.equal(await machine.sh(`echo '{"a":1}' | ${current().command}`), '\x1b[1m{"a":1}');
    await machine.ok("auto-handoff off");
    assert.deepEqual(current(), statusLine);
  },
);

test("a wrapped command that hangs is given up on", { needs: !WINDOWS }, async (machine) => {
  assert.equal(
    await machine.ok(["statusline", "--wrap", "trap '' TERM; echo early; sleep 1000"], {
      input: "{}",
    }),
    "early\n",
  );
});

test("Git Bash is the one beside git, not any bash.exe on PATH", (machine) => {
  for (const file of ["System32/bash.exe", "Git/cmd/git.exe", "Git/bin/bash.exe"]) {
    machine.write(file, "");
  }
  const [system, git] = [machine.path("System32"), machine.path("Git/cmd")];
  assert.equal(findGitBash([system]), undefined);
  assert.equal(Deno.realPathSync(findGitBash([system, git])), machine.path("Git/bin/bash.exe"));
});
