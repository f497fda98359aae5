import assert from "node:assert/strict";
import { has, test, until } from "../support/machine.ts";

const ESCAPE = "\x1b[";

/** A real 80-column terminal with a shell in it. */
async function openTerminal(machine) {
  const tmux = async (...args) =>
    (await machine.spawn(["tmux", "-u", "-S", machine.path("../tmux"), ...args])).stdout;
  await machine.sh(
    `tmux -u -S ../tmux new-session -d -x 80 -y 40 "env PATH='$PATH' PS1='$ ' bash --norc" >/dev/null 2>&1`,
  );
  return {
    type: (...keys) => tmux("send-keys", ...keys),
    shows: (pattern, flags = "-p") =>
      until(async () => pattern.exec(await tmux("capture-pane", flags))?.input, pattern),
    [Symbol.asyncDispose]: () => tmux("kill-server"),
  };
}

test("after `git checkout .`, the list leads to the picker, the question and the work", {
  needs: has("tmux"),
}, async (machine) => {
  await machine.repository();
  await machine.sh(
    "echo older >> a.txt; specweave checkpoint save -m older; echo newer >> a.txt; specweave checkpoint save -m newer; git checkout -q .",
  );
  await using terminal = await openTerminal(machine);
  await terminal.type("specweave checkpoint list", "Enter");
  const [, command] = /back with `(.*) \[ID\]`/.exec(
    await terminal.shows(/Get the work back.*`\n/),
  );
  await terminal.type(command, "Enter");
  await terminal.shows(/Which checkpoint\?\n> .*newer/);
  await terminal.type("Down");
  await terminal.shows(/> .*older/);
  await terminal.type("Enter");
  await terminal.shows(/write {2}a\.txt\nRestore\?/);
  assert.equal(machine.read("a.txt"), "a\n");
  await terminal.type("y");
  await terminal.shows(/\(y\/N\) +Y/);
  await terminal.type("Enter");
  await terminal.shows(/To undo: /);
  assert.equal(machine.read("a.txt"), "a\nolder\n");
});

test("diffs are coloured, except with NO_COLOR, and long work shows progress", {
  needs: has("tmux"),
}, async (machine) => {
  await machine.repository();
  await machine.sh("echo mine >> a.txt; specweave checkpoint save; git checkout -q .");
  await using terminal = await openTerminal(machine);
  await terminal.type("NO_COLOR=1 specweave checkpoint diff latest", "Enter");
  assert.ok(!(await terminal.shows(/-mine/, "-pe")).includes(ESCAPE));
  await terminal.type("clear; specweave checkpoint diff latest", "Enter");
  await terminal.shows(/\[31m-mine/, "-pe");
  await machine.fakeGit(`until [ -e ${machine.root}/go ]; do sleep 0.05; done`);
  await terminal.type("specweave checkpoint save", "Enter");
  await terminal.shows(/Saving/);
  machine.write("../go", "");
  await terminal.shows(/Saved checkpoint/);
});
