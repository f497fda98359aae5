// The model's own commands, in the sandbox that Codex gives them: no writing to home or `.git`.
import assert from "node:assert/strict";
import { test } from "../support/machine.ts";
import { CLIENTS, converse, setUpApproved } from "./clients.ts";
import { startModel } from "./mock_model.ts";

const { shell, write } = CLIENTS.codex;
// The scratch home folder is a temporary one, which the sandbox would otherwise leave writable.
const SANDBOX = "-s workspace-write -c sandbox_workspace_write.exclude_slash_tmp=true";

async function setUpCodex(machine, model) {
  await setUpApproved(machine, "codex", model);

  // Codex runs each command in a login shell, which sets PATH anew.
  machine.write("~/.profile", 'PATH="$HOME/.specweave/bin:$PATH"\n');
}

/** Has the model make these calls in one turn, and gives what it was told of each. */
async function turn(machine, model, calls) {
  model.pending.push(...calls);
  const { stdout, stderr } = await converse(machine, `codex exec ${SANDBOX} 'Go on'`);
  const outputs = JSON.parse(model.requests.at(-1)).input
    .filter(({ type }) => type?.endsWith("_call_output")).map(({ output }) => output);
  assert.equal(outputs.length, calls.length, stdout + stderr);
  return outputs;
}

function assertExit(output, code, pattern) {
  assert.match(output, new RegExp(`exited with code ${code}\n`));
  assert.match(output, pattern);
}

test("codex: in its sandbox the model can look at the history, recover and undo", async (machine) => {
  await using model = startModel({});
  await setUpCodex(machine, model);
  const [home, git, , clean] = await turn(machine, model, [
    shell("touch ~/.specweave/probe"),
    shell("touch .git/probe"),
    write(),
    shell("git clean -fd"),
  ]);
  for (const output of [home, git]) {
    assertExit(output, 1, /Read-only file system|Permission denied/);
  }
  // It exits 1, since it cannot remove the folders that the sandbox mounts.
  assert.match(clean, /Removing hello\.txt/);

  const [list, show, diff, status, recover] = await turn(
    machine,
    model,
    ["list", "show", "diff", "status", "recover --yes"].map((args) => shell(`specweave ${args}`)),
  );
  assertExit(list, 0, /lost 1 .*git clean -fd/);
  assertExit(show, 0, /What was asked/);
  assertExit(diff, 0, /^-hello$/m);
  assertExit(status, 0, /Codex/);
  assertExit(recover, 0, /write {2}hello\.txt/);
  assert.equal(machine.read("hello.txt"), "hello\n");

  await turn(machine, model, [shell("rm a.txt; echo changed > b.txt")]);
  const [undo] = await turn(machine, model, [shell("specweave undo --yes")]);
  assertExit(undo, 0, /Undone/);
  assert.deepEqual(["a.txt", "b.txt", "hello.txt"].map((name) => machine.read(name)), [
    "a\n",
    "b\n",
    "hello\n",
  ]);
});

test("codex: in its sandbox a restore that needs .git is refused before anything is written", async (machine) => {
  await using model = startModel({});
  await setUpCodex(machine, model);
  await machine.sh("echo c > c.txt; git add c.txt; git commit -qm second; echo more >> a.txt");
  const { id } = await machine.save();
  await machine.sh("git reset -q --hard origin/main");
  const before = await machine.checkout();
  const [restore] = await turn(machine, model, [shell(`specweave restore ${id} --yes`)]);
  assertExit(restore, 1, /error: .*\.git[^]*hint: .*(permission|sandbox)/);
  assert.deepEqual(await machine.checkout(), before);
});
