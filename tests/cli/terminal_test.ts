import assert from "node:assert/strict";
import { lines } from "../support/agent.ts";
import { has, test } from "../support/machine.ts";
import { openTerminal, TMUX } from "./tmux.ts";

const COLOURS = { colours: true };

test(
  "diffs are coloured, except with NO_COLOR, and long work shows progress",
  TMUX,
  async (machine) => {
    await machine.repository();
    await machine.sh("echo mine >> a.txt; specweave save; git checkout -q .");
    await using terminal = await openTerminal(machine);
    await terminal.type("NO_COLOR=1 specweave diff latest", "Enter");
    assert.ok(!(await terminal.shows(/-mine/, COLOURS)).includes("\x1b["));
    await terminal.type("clear; specweave diff latest", "Enter");
    await terminal.shows(/\[31m-mine/, COLOURS);
    await machine.fakeGit(`until [ -e ${machine.root}/go ]; do sleep 0.05; done`);
    await terminal.type("specweave save", "Enter");
    await terminal.shows(/Saving/);
    machine.write("../go", "");
    await terminal.shows(/Saved checkpoint/);
  },
);

test("long output goes through git's pager, on a terminal and if it is installed", {
  needs: TMUX.needs && has("less"),
}, async (machine) => {
  await machine.repository();
  machine.write("long.txt", lines("word", 5000));
  await machine.sh("specweave save; rm long.txt; git config core.pager 'sed s/^/paged:/'");
  await using terminal = await openTerminal(machine);
  await terminal.type("specweave list; specweave list | cat", "Enter");
  await terminal.shows(/^paged:ID +WHEN[^]*^ID +WHEN/m);

  await terminal.type("clear; GIT_PAGER=less specweave diff; echo exit $?", "Enter");
  await terminal.shows(/-word_1 [^]*^:$/m);
  await terminal.type("q");
  assert.doesNotMatch(await terminal.shows(/^exit 0$/m), /error|word_4999/);

  for (const pager of ["absent", "absent-pager --dark", "/absent/less"]) {
    await terminal.type(`clear; GIT_PAGER='${pager}' specweave list; echo ${pager} $?`, "Enter");
    assert.match(await terminal.shows(new RegExp(`^${pager} 0$`, "m")), /^ID +WHEN/m);
  }
});
