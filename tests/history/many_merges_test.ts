import assert from "node:assert/strict";
import { lines, startAgent } from "../support/agent.ts";
import { test, WINDOWS } from "../support/machine.ts";

const NAMES = Array.from({ length: 30 }, (_, n) => `part${n}`);
const posix = { needs: !WINDOWS };

/** Gives every file its committed lines, between others. */
function writeAll(machine, { above = () => "", below = () => "" }) {
  for (const name of NAMES) machine.write(name, above(name) + lines(name, 8) + below(name));
}

/** A project in which an agent's turn has put lines at the top of every file. */
async function afterTurn(machine) {
  writeAll(machine, {});
  await machine.repository();
  const agent = await startAgent(machine);
  const above = (name) => lines(`agent${name}`, 12);
  const codemod = () => writeAll(machine, { above });
  await agent.turn("Add headers", () => agent.call("Bash", { command: "make" }, codemod));
  return { agent, above };
}

/** Runs a command, which must not start a git to read each file. */
async function inFewReads(machine, command) {
  await machine.fakeGit(`[ "$1" != cat-file ] || echo >> "${machine.root}/reads"`);
  await machine.ok(command);
  assert.ok(machine.read("../reads").length < NAMES.length);
}

test("recover merges later edits into many files, each by itself", posix, async (machine) => {
  const { agent, above } = await afterTurn(machine);
  await agent.turn("Tidy up", () => agent.shell("git checkout -q ."));
  const below = (name) => `// mine in ${name}\n`;
  writeAll(machine, { below });
  machine.write("part7", `// clashes\n${lines("part7", 8)}`);
  await inFewReads(machine, "recover --yes");
  for (const name of NAMES.filter((name) => name !== "part7")) {
    assert.equal(machine.read(name), above(name) + lines(name, 8) + below(name));
  }
  assert.equal(machine.read("part7"), `// clashes\n${lines("part7", 8)}`);
  assert.equal(machine.read("part7.recovered"), above("part7") + lines("part7", 8));
});

test("undo keeps later edits in many files", posix, async (machine) => {
  const { above } = await afterTurn(machine);
  const below = (name) => `// mine in ${name}\n`;
  writeAll(machine, { above, below });
  await inFewReads(machine, "undo --yes");
  for (const name of NAMES) assert.equal(machine.read(name), lines(name, 8) + below(name));
});
