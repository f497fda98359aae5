import assert from "node:assert/strict";
import { basename, join, parse } from "node:path";
import { lines, startAgent } from "../support/agent.ts";
import { test } from "../support/machine.ts";
import { SOURCE } from "../support/suite.ts";
import { assertNoError, git, makeProject, onWindows, removeThrough } from "./project.ts";

test("every spelling of a folder is the same worktree", onWindows, async (machine) => {
  await makeProject(machine);
  machine.enable();
  const slashed = machine.cwd.replaceAll("\\", "/");
  const payloads = [
    { cwd: machine.cwd.toLowerCase() },
    { cwd: `${slashed}/` },
    { cwd: `\\\\?\\${machine.cwd}` },
    { cwd: undefined, cursor_version: "2", workspace_roots: [`/${slashed.toLowerCase()}`] },
  ];
  for (const [at, payload] of payloads.entries()) {
    assert.equal((await machine.turn({ ...payload, session_id: `s-${at}` }))?.cwd, machine.cwd);
  }
});

test(
  "targets outside the worktree come back, however they are spelled",
  onWindows,
  async (machine) => {
    await makeProject(machine);
    const agent = await startAgent(machine, { quick: true });
    // The checkout is on another drive than the temporary folder under Wine, and in the CI workflow.
    const dir = join(parse(SOURCE).root, "tmp");
    Deno.mkdirSync(dir, { recursive: true });
    const far = Deno.makeTempDirSync({ dir, prefix: "specweave-test-" });
    using cleanUp = new DisposableStack();
    cleanUp.defer(() => Deno.removeSync(far, { recursive: true }));
    const [one, two, three] = [join(far, "one"), machine.path("../two"), machine.path("../three")];
    for (const path of [one, two, three]) machine.write(path, lines(basename(path), 3));
    await agent.turn("Remove", async () => {
      await removeThrough(
        agent,
        two,
        `rm /${two[0].toLowerCase()}${two.slice(2).replaceAll("\\", "/")}`,
      );
      await removeThrough(agent, three, `rm '\\\\?\\${three}'`);
      await removeThrough(agent, one);
    });
    await machine.ok("recover --yes");
    for (const path of [one, two, three]) {
      assert.equal(machine.read(path), lines(basename(path), 3), path);
    }
  },
);

test("a folder on a network share is not saved, and status says so", onWindows, async (machine) => {
  machine.enable();
  await machine.fire({ cwd: "\\\\localhost\\share\\project" });
  assert.match((await machine.json("status")).lastError.message, /network shares/);
});

test("a file named nul is listed, and the rest is saved", onWindows, async (machine) => {
  await makeProject(machine);
  machine.write("a.txt", "edited\r\n");
  Deno.writeTextFileSync(`\\\\?\\${machine.cwd}\\nul`, "output");
  using cleanUp = new DisposableStack();
  cleanUp.defer(() => Deno.removeSync(`\\\\?\\${machine.cwd}\\nul`));
  const { id, skipped } = await machine.save();
  assert.deepEqual(skipped.map(({ path }) => path), ["nul"]);
  assert.equal(await machine.ok(`show ${id}:a.txt`), "edited\r\n");
});

test("a committed link comes back as the file that git makes without the right to link", async (machine) => {
  await makeProject(machine);
  await git(machine, "config core.symlinks false");
  machine.write("link", "a.txt");
  await git(
    machine,
    `update-index --add --cacheinfo 120000,${await git(machine, "hash-object -w link")},link`,
  );
  await git(machine, "commit -qm link");
  machine.write("link", "b.txt");
  const { id } = await machine.save();
  await git(machine, "checkout link");
  await machine.restore(id);
  assert.equal(machine.read("link"), "b.txt");
  assert.equal(await git(machine, "status --short"), " M link");
  await machine.restore(id, "--to ../copy");
  assert.ok(machine.exists("../copy/link"));
  await assertNoError(machine);
});
