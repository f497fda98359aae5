import assert from "node:assert/strict";
import { test, WINDOWS } from "../support/machine.ts";
import { assertMigrated, assertRestored, installFormat1, OLD } from "./format_1.ts";
import { DAMAGE, ids, saveText, stateFiles } from "./inspect.ts";

test("a store in format 1 is listed, pruned and restored whole, also from another home folder", async (machine) => {
  machine.copyFixture("store-v1", "~/.specweave");
  await machine.ok("checkpoint prune");
  const [{ id, request }] = await machine.json("checkpoint list --all");
  const { docPath } = await machine.json(`show ${id}`);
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

test("a history in format 1 keeps its ids, documents and receipts, and restores whole", {
  needs: !WINDOWS,
}, async (machine) => {
  const old = installFormat1(machine);
  await assertMigrated(machine, old);
  await machine.ok("checkpoint prune");
  await assertRestored(machine);
  for (const { id } of [OLD[1], OLD[3]]) {
    assert.equal((await machine.json(`show ${id}`)).document, old.documents.get(id));
  }
  const [restored, safety] = OLD.slice(3);
  await machine.restore(restored.id, "--to .");
  await machine.restore(safety.id);
  assert.deepEqual(await machine.checkout(), safety.checkout);
});

test("a save that comes before the migration stays the newest", async (machine) => {
  const old = installFormat1(machine);
  const { id } = await saveText(machine, "new");
  await assertMigrated(machine, old);
  assert.deepEqual(await ids(machine), [...OLD.slice(0, -1).map(({ id }) => id), id]);
});

test("what cannot be read of format 1 is set aside with its content, and the rest is taken", async (machine) => {
  installFormat1(machine);
  const blobs = stateFiles(machine, /blobs/).length;
  DAMAGE.truncated(stateFiles(machine, new RegExp(`${OLD[1].id}/receipt`))[0]);
  DAMAGE.changed(stateFiles(machine, new RegExp(`${OLD[2].id}/manifest`))[0]);
  assert.deepEqual(await ids(machine, "--all"), OLD.toSpliced(1, 2).map(({ id }) => id));
  assert.equal(stateFiles(machine, /unmigrated\/blobs/).length, blobs);
  assert.equal(stateFiles(machine, /unmigrated.*manifest/).length, 2);
});

test("a store of a later version is refused and left alone", async (machine) => {
  const { id } = await saveText(machine, 1);
  machine.write("~/.specweave/store/version", "3\n");
  machine.enable();
  const before = await machine.files("~/.specweave/store");
  for (const command of ["save", "list", "checkpoint prune", `restore ${id} --yes`]) {
    await machine.refuses(command, /format is version 3.*\nhint: Install a newer/);
  }
  await machine.turn({ hook_event_name: "UserPromptSubmit", prompt: "go" });
  await machine.turn();
  assert.match(machine.read("~/.specweave/last-error.json"), /format is version 3/);
  assert.deepEqual(await machine.files("~/.specweave/store"), before);
});
