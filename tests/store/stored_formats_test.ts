import assert from "node:assert/strict";
import { test } from "../support/machine.ts";

test("a store in format 1 is listed, pruned and restored whole, also from another home folder", async (machine) => {
  machine.copyFixture("store-v1", "~/.specweave");
  await machine.ok("checkpoint prune");
  const [{ id, request, docPath }] = await machine.json("checkpoint list --all");
  assert.deepEqual([request, machine.read(docPath).split("\n")[0]], [
    "format 1",
    `# Checkpoint ${id}`,
  ]);
  await machine.restore(id, "--to back");
  assert.equal(
    await machine.sh("git log --format=%s main; git show :a.txt; cat a.txt new.txt sub/inner", {
      cwd: "back",
    }),
    "second\nfirst\nstaged\nedited\nuntracked\nnested",
  );
});
