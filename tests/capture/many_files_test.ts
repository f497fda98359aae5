// From a hundred changed files on, a save has git read them.
import assert from "node:assert/strict";
import { lines, recover, startAgent } from "../support/agent.ts";
import { test, WINDOWS } from "../support/machine.ts";

const ODD_NAMES = ["--help", "é ü.txt", "n".repeat(150), "a/same", "b/same", "new\nline"];

/** Writes files of the sizes around those of a tar's blocks, and gives a listing of them. */
async function writeMany(machine) {
  await machine.repository();
  const sizes = [0, 1, 511, 512, 513, 10_240, 2 ** 18 - 1, 2 ** 18];
  const names = [...ODD_NAMES, ...Array.from({ length: 120 }, (_, n) => `file${n}`)];
  names.forEach((name, at) => {
    const size = sizes[at] ?? at * 7;
    machine.write(`work/${name}`, Uint8Array.from({ length: size }, (_, n) => n * (at + 1)));
  });
  machine.write("work/notes.md", lines("note", 30), 0o755);
  await machine.sh("ln -s notes.md work/link");
  return await machine.files();
}

const GITS = {
  "reads them all": "",
  "is killed halfway": `"$GIT" "$@" | head -c 300000; exit 1`,
  "prints something else": `yes | head -c 9000; exit 0`,
};

for (const [what, script] of Object.entries(GITS)) {
  test(
    `many small files come back exactly where git ${what}`,
    { needs: !WINDOWS },
    async (machine) => {
      const written = await writeMany(machine);
      const agent = await startAgent(machine);
      await machine.fakeGit(`[ "$1" != archive ] || { touch "${machine.root}/asked"; ${script}\n}`);
      await agent.turn("Tidy up", () => agent.shell("rm -r work"));
      assert.ok(machine.exists("../asked"));
      await recover(machine);
      assert.deepEqual(await machine.files(), written);
    },
  );
}

test("files that change just before git reads them are saved as they end up", {
  needs: !WINDOWS,
}, async (machine) => {
  await writeMany(machine);
  await machine.fakeGit(`[ "$1" != archive ] || [ -e "${machine.root}/asked" ] || (
    touch "${machine.root}/asked"; cd "${machine.cwd}/work"
    printf y > "é ü.txt"; echo longer >> file50
  )`);
  const { id, skipped } = await machine.save();
  const written = await machine.files();
  await machine.sh("rm -r work");
  await machine.restore(id);
  assert.deepEqual([skipped, machine.read("work/é ü.txt"), await machine.files()], [
    [],
    "y",
    written,
  ]);
});
