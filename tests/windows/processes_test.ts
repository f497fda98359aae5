import assert from "node:assert/strict";
import { delimiter, join } from "node:path";
import { listNames } from "../../lib/system/files.ts";
import { isLocked } from "../../lib/system/lock.ts";
import { startAgent } from "../support/agent.ts";
import { test, until } from "../support/machine.ts";
import { assertNoError, makeProject, onWindows } from "./project.ts";

/** Puts a git that hangs before the real one, and gives a way to list those that have started. */
function hangGit(machine) {
  const notes = machine.path("../gits");
  Deno.mkdirSync(notes);
  const script = join(import.meta.dirname, "hung_git.ts");
  machine.write(
    "../bin/git.cmd",
    `@"${Deno.execPath()}" run -A --no-config "${script}" "${notes}"`,
  );
  return () =>
    listNames(notes).filter((name) => name.endsWith(".json")).map((name) => ({
      ...machine.readJson(join(notes, name)),
      pid: parseInt(name),
      isAlive: isLocked(join(notes, name.replace("json", "lock"))),
    }));
}

test(
  "a worker's gits share a console without a window, and end at its deadline",
  onWindows,
  async (machine) => {
    await makeProject(machine);
    const agent = await startAgent(machine);
    machine.limit({ deadline: "10s" });
    const gits = hangGit(machine);
    await agent.fire("Stop");
    await until(() => gits().length >= 2, "two gits");
    // The hook has ended and closed its streams by now, and the worker goes on.
    const [first, second] = gits();
    assert.deepEqual([first.isAlive, first.hasWindow, second.hasWindow], [true, false, false]);
    assert.ok(first.processes.some((pid) => second.processes.includes(pid)));
    await until(() => gits().every(({ isAlive }) => !isAlive), "the gits to end");
    Deno.removeSync(machine.path("../bin/git.cmd"));
    assert.match((await machine.json("status")).lastError.message, /deadline/);
    await agent.fire("SessionEnd");
    await machine.settle();
    assert.ok(machine.receipt());
  },
);

test("a call goes ahead while git hangs, and its target is saved", onWindows, async (machine) => {
  await makeProject(machine);
  const agent = await startAgent(machine, { quick: true });
  await agent.turn("Begin", () => {});
  machine.limit({ deadline: "2s" });
  machine.write("a.txt", "precious\r\n");
  const gits = hangGit(machine);
  const began = performance.now();
  await agent.write("a.txt", "");
  // Starting PowerShell and the launcher comes on top of the cap.
  assert.ok(performance.now() - began < 8000);
  await machine.settle();
  Deno.removeSync(machine.path("../bin/git.cmd"));
  for (const { pid } of gits().filter(({ isAlive }) => isAlive)) {
    await machine.spawn(["taskkill", "/pid", String(pid), "/f"]);
  }
  await machine.ok("recover --yes");
  assert.equal(machine.read("a.txt"), "precious\r\n");
});

test(
  "a save starts git itself, not the wrapper that Git for Windows puts on PATH",
  onWindows,
  async (machine) => {
    await makeProject(machine);
    const installed = machine.env.PATH.split(delimiter)
      .find((folder) => /\\mingw64\\bin$/i.test(folder) && machine.exists(join(folder, "git.exe")));
    const real = installed ??
      join((await machine.spawn(["git", "--exec-path"])).stdout.trim(), "../../bin");
    for (const name of listNames(real).filter((name) => /^git\.exe$|\.dll$/.test(name))) {
      machine.write(`../Git/mingw64/bin/${name}`, Deno.readFileSync(join(real, name)));
    }
    machine.write("../Git/cmd/git.exe", "This cannot be started.");
    machine.write("a.txt", "edited\r\n");
    machine.enable();
    const env = { PATH: [machine.path("../Git/cmd"), machine.env.PATH].join(delimiter) };
    assert.equal((await machine.turn({}, { env })).files, 1);
    await assertNoError(machine);
  },
);
