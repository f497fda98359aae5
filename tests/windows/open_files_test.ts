import assert from "node:assert/strict";
import { walkFiles } from "../../lib/system/files.ts";
import { sleep, test, until } from "../support/machine.ts";
import { holdOpen } from "./kernel.ts";
import { assertNoError, git, makeProject, onWindows } from "./project.ts";

test(
  "a file that nobody else may read is listed, and the rest is saved",
  onWindows,
  async (machine) => {
    await makeProject(machine);
    for (const name of ["a.txt", "b.txt", "new.xlsx"]) machine.write(name, "edited\r\n");
    using _tracked = holdOpen(machine.path("b.txt"), { othersMayRead: false });
    using _untracked = holdOpen(machine.path("new.xlsx"), { othersMayRead: false });
    const { id, skipped } = await machine.save();
    assert.deepEqual(skipped.map(({ path }) => path), ["b.txt", "new.xlsx"]);
    assert.equal(await machine.ok(`show ${id}:a.txt`), "edited\r\n");
  },
);

test(
  "a restore that meets an open file names it and changes nothing",
  onWindows,
  async (machine) => {
    await makeProject(machine);
    const { id } = await machine.save();
    for (const name of ["a.txt", "b.txt"]) machine.write(name, "edited\r\n");
    for (const othersMayRead of [true, false]) {
      {
        using _held = holdOpen(machine.path("b.txt"), { othersMayRead });
        await machine.refuses(
          `restore ${id} --yes`,
          othersMayRead
            ? /b\.txt is open in another program\. The checkout was put back/
            : /b\.txt/,
        );
      }
      assert.deepEqual([machine.read("a.txt"), machine.read("b.txt")], [
        "edited\r\n",
        "edited\r\n",
      ]);
    }
    await machine.restore(id);
    assert.equal(await git(machine, "status --short"), "");
  },
);

test("a rename waits for a reader to let go", onWindows, async (machine) => {
  machine.write("old", "old");
  machine.write("new", "new");
  const files = JSON.stringify(import.meta.resolve("../../lib/system/files.ts"));
  const held = holdOpen(machine.path("old"), { othersMayRead: true });
  const renaming = machine.spawn([
    ...[Deno.execPath(), "eval"],
    `import { rename } from ${files}; Deno.mkdirSync("begun"); rename("new", "old");`,
  ]);
  await until(() => machine.exists("begun"));
  await sleep(30);
  held[Symbol.dispose]();
  assert.deepEqual([(await renaming).code, machine.read("old")], [0, "new"]);
});

test("a pack that is held open is removed by the next prune", onWindows, async (machine) => {
  await makeProject(machine);
  machine.write("a.txt", "edited\r\n");
  const { id } = await machine.save();
  const pools = machine.state("store", "pools");
  const fresh = () =>
    [...walkFiles(pools)].map(([path]) => path).filter((path) => /new-.*pack$/.test(path));
  {
    using _held = holdOpen(`${pools}/${fresh()[0]}`, { othersMayRead: true });
    await machine.refuses("checkpoint prune", /os error 32/);
  }
  await machine.ok("checkpoint prune");
  assert.deepEqual(fresh(), []);
  assert.equal(await machine.ok(`show ${id}:a.txt`), "edited\r\n");
  await assertNoError(machine);
});
