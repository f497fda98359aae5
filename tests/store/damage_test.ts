import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { canMount, test } from "../support/machine.ts";
import { DAMAGE, ids, saveText, stateFiles, traces } from "./inspect.ts";

const CASES = [
  ["a truncated pack of files", /new-.*\.pack$/, DAMAGE.truncated],
  ["a changed pack of files", /new-.*\.pack$/, DAMAGE.changed],
  ["a missing pack of commits", /pack-.*\.pack$/, DAMAGE.missing],
];
for (const [name, pattern, damage] of CASES) {
  test(`${name} is refused before anything is written, and the next save stores it again`, async (machine) => {
    await machine.sh(
      "git init -q; echo c > c; git add c; git commit -qm c; seq 5000 > a.txt",
    );
    const [{ id }, saved] = [await machine.save(), await machine.checkout()];
    stateFiles(machine, pattern).forEach((path) => damage(path));
    await machine.sh("mv .git a.txt ..; git init -q");
    const before = await machine.files(".", { git: true });
    await machine.refuses(`restore ${id} --yes`, /damaged/);
    assert.deepEqual(await machine.files(".", { git: true }), before);
    await machine.sh("rm -rf .git; mv ../.git ../a.txt .");
    const again = await machine.save();
    await machine.sh("rm -rf .git");
    await machine.restore(again.id, "--to ../copy");
    assert.deepEqual(await machine.checkout("../copy"), saved);
  });
}

test("a save after unnoticed damage stores its unchanged files again", async (machine) => {
  await machine.sh("seq 5000 > big; touch -t 202001010000 big");
  await machine.save();
  stateFiles(machine, /\.pack$/).forEach((path) => DAMAGE.truncated(path));
  const { id } = await saveText(machine, 2);
  await machine.ok("checkpoint prune");
  await machine.restore(id, "--to ../copy");
  assert.deepEqual(await machine.files("../copy"), await machine.files());
});

test("content that a restore misses is stored again, even if no pack shows why", async (machine) => {
  await machine.sh("seq 5000 > big; touch -t 202001010000 big");
  await machine.save();
  const packs = stateFiles(machine, /\.(pack|idx)$/);
  const { id } = await saveText(machine, 2);
  packs.forEach(DAMAGE.missing);
  const [inventory] = stateFiles(machine, /inventory$/);
  machine.write(inventory, machine.read(inventory).match(/^epoch .*/m)[0]);
  await machine.refuses(`restore ${id} --to ../copy`, /damaged/);
  await machine.restore((await machine.save()).id, "--to ../copy");
  assert.deepEqual(await machine.files("../copy"), await machine.files());
});

test("a wrong id in an index costs nothing, even where the file's size and time are the same", async (machine) => {
  const { id } = await saveText(machine, "precious");
  const oid = await machine.sh("git hash-object a.txt");
  for (const path of stateFiles(machine, /\.idx$/)) {
    const wrong = Deno.readFileSync(path).toHex().replace(oid, `${oid.slice(0, -4)}0000`);
    const { mtime } = Deno.statSync(path);
    Deno.writeFileSync(path, Uint8Array.fromHex(wrong));
    Deno.utimeSync(path, mtime, mtime);
  }
  await machine.ok("checkpoint prune");
  assert.equal(await machine.ok(`show ${id}:a.txt`), "precious\n");
});

test("a damaged copy of the index does not change what is saved", async (machine) => {
  await machine.sh(
    "git init -q; echo 1 > a.txt; git add a.txt; touch -t 202001010000 a.txt .git/{index,config,HEAD}",
  );
  await machine.save();
  const { id } = await machine.save();
  const [copy] = stateFiles(machine, /memory\/index-/);
  const bytes = Deno.readFileSync(copy);
  bytes[Buffer.from(bytes).indexOf("a.txt")] ^= 2;
  Deno.writeFileSync(copy, bytes);
  assert.equal((await machine.save()).id, id);
});

test("an empty version file blocks nothing", async (machine) => {
  const first = await saveText(machine, 1);
  DAMAGE.empty(machine.state("store", "version"));
  const second = await saveText(machine, 2);
  assert.deepEqual(await ids(machine), [first.id, second.id]);
  assert.equal(machine.read("~/.specweave/store/version"), "2\n");
});

test("the content of a step that cannot be read is not taken for garbage", async (machine) => {
  const first = await saveText(machine, "precious");
  await saveText(machine, 2);
  const [log] = stateFiles(machine, /\.jsonl$/);
  const whole = machine.read(log);
  machine.write(log, whole.replace(`"id":"${first.id}"`, `"id":"${first.id}`));
  assert.equal((await machine.json("checkpoint prune")).kept, 1);
  assert.notDeepEqual((await traces(machine, "precious")).filter((path) => /pack$/.test(path)), []);
  machine.write(log, whole);
  assert.equal(await machine.ok(`show ${first.id}:a.txt`), "precious\n");
});

test("a SpecWeave 3 that prunes the receipts costs no history", async (machine) => {
  machine.enable();
  machine.write("a.txt", "1\n");
  const first = await machine.turn();
  await machine.sh("rm -r ~/.specweave/checkpoints");
  assert.deepEqual(await ids(machine), [first.id]);
  const { docPath, diffPath } = await machine.json(`show ${first.id}`);
  assert.match(machine.read(docPath), new RegExp(first.id));
  assert.match(machine.read(diffPath), /^\+1$/m);
});

test("a full disk does not block looking or restoring elsewhere", {
  needs: await canMount(),
}, async (machine) => {
  await using _disk = await machine.mountSmallDisk("~/.specweave", "1m");
  await machine.repository();
  const { id } = await saveText(machine, "saved");
  const saved = await machine.checkout();
  await machine.sh("echo later > a.txt; cat /dev/zero > ~/.specweave/filler 2>/dev/null || true");
  await machine.refuses("save", /full|space/);
  assert.match(await machine.ok(`show ${id}`), /a\.txt/);
  await machine.restore(id, "--to ../copy");
  assert.deepEqual(await machine.checkout("../copy"), saved);
  await machine.ok("checkpoint prune --worktree . --yes");
  assert.deepEqual(stateFiles(machine, /\.pack$/), []);
});
