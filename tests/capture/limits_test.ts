import assert from "node:assert/strict";
import * as fc from "fast-check";
import { outside } from "../../lib/git/git_path.ts";
import { Budget } from "../../lib/capture/budget.ts";
import { LINUX, test, WINDOWS } from "../support/machine.ts";
import { seeded } from "../support/property.ts";

const skippedPaths = ({ skipped }) => skipped.map(({ path }) => path);

test(
  "a 5 GB file is listed without being read, and nothing of it is stored",
  { needs: !WINDOWS },
  async (machine) => {
    await machine.repository();
    machine.write("db.sqlite", "");
    Deno.truncateSync(machine.path("db.sqlite"), 5 * 2 ** 30);
    machine.write("a.txt", "edit\n");
    const receipt = await machine.save();
    assert.deepEqual(receipt.skipped, [{
      path: "db.sqlite",
      reason: "5 GiB, over the 50 MiB limit for one file",
    }]);
    assert.equal(receipt.files, 1);
    assert.ok((await machine.json("auto-handoff status")).size < 100_000);
  },
);

test("a large file whose name is not UTF-8 is skipped too", { needs: LINUX }, async (machine) => {
  await machine.repository();
  machine.limit({ fileSize: "1k" });
  await machine.sh("seq 1000 > $'big\\xe9'; echo x > $'small\\xe9'");
  const receipt = await machine.save();
  assert.deepEqual([skippedPaths(receipt), receipt.files], [["big\uFFFD"], 1]);
});

test("an un-ignored node_modules is passed over, and the source beside it is saved", async (machine) => {
  await machine.repository();
  machine.limit({ newFiles: 50 });
  for (let n = 0; n < 400; n++) machine.write(`app/node_modules/p${n % 20}/f${n}.js`, "x");
  machine.write("app/src/new.ts", "precious");
  const receipt = await machine.save();
  assert.deepEqual([skippedPaths(receipt), receipt.files], [["app/node_modules/"], 1]);
  await machine.sh("rm -r app/src");
  await machine.restore(receipt.id);
  assert.equal(machine.read("app/src/new.ts"), "precious");
  assert.equal(machine.read("app/node_modules/p0/f0.js"), "x");
});

test("past the limit for one save the largest files are left out", async (machine) => {
  await machine.repository();
  machine.limit({ saveSize: "100 KiB" });
  for (const size of [10, 30, 50, 70]) machine.write(`f${size}`, "x".repeat(size * 1024));
  assert.deepEqual(skippedPaths(await machine.save()), ["f70"]);
});

test("commits and staged content past the limits are listed", async (machine) => {
  await machine.repository();
  machine.limit({ saveSize: "100k", fileSize: "50k" });
  await machine.sh(`head -c 200000 /dev/urandom > big; git add big; git commit -qm big
    head -c 60000 /dev/urandom > a.txt; git add a.txt; echo small > a.txt`);
  const { skipped } = await machine.save();
  assert.deepEqual(skipped.map(({ path }) => path), [".git", "a.txt"]);
  assert.match(skipped[1].reason, /^its staged content is .* limit for one file/);
});

const edited = (machine, paths) => {
  const rows = paths.map((path) =>
    JSON.stringify({ toolUseResult: { filePath: machine.path(path) } })
  );
  machine.write("../transcript.jsonl", rows.join("\n"));
  return { transcript_path: machine.path("../transcript.jsonl") };
};

test("a repository rooted at the home folder saves only tracked and edited files", async (machine) => {
  await machine.sh(
    `git init -q; echo 1 > .zshrc; git add .zshrc; git commit -qm dots; echo 2 >> .zshrc
    mkdir Photos notes; echo p > Photos/p; echo n > notes/todo; echo o > notes/other`,
    { cwd: "~" },
  );
  machine.enable();
  await machine.turn({
    cwd: machine.path("~/notes"),
    ...edited(machine, ["~/notes/todo", "~/.specweave/auto-handoff.json"]),
  });
  const receipt = machine.receipt("s-1", machine.home);
  assert.deepEqual(machine.read(receipt.diffPath).match(/(?<=^\+\+\+ b\/).*/gm), [
    ".zshrc",
    "notes/todo",
  ]);
  assert.match(
    await machine.ok("auto-handoff status", { cwd: "~" }),
    /not saved \.: this is the home folder/,
  );
  await machine.sh("echo lost > notes/todo; echo later > notes/later", { cwd: "~" });
  const { changes } = await machine.restore(receipt.id, "", { cwd: "~" });
  assert.deepEqual([changes.write, changes.delete], [["notes/todo"], []]);
});

for (
  const [name, folder] of [["the home folder", "~"], ["a hidden folder in it", "~/.config/app"], [
    "a large folder",
    ".",
  ]]
) {
  test(`without git, an automatic save of ${name} takes only the session's files`, async (machine) => {
    for (const file of ["mine", "other"]) machine.write(`${folder}/${file}`, file);
    if (folder === ".") { for (let n = 0; n < 2001; n++) machine.write(`many/${n}`, ""); }
    machine.enable();
    await machine.turn({ cwd: machine.path(folder), ...edited(machine, [`${folder}/mine`]) });
    const receipt = machine.receipt("s-1", machine.path(folder));
    assert.deepEqual([receipt.files, skippedPaths(receipt)], [1, ["."]]);
    // The edit stays in the checkpoint after it has left the transcript.
    machine.write(`${folder}/mine`, "again");
    await machine.turn({ cwd: machine.path(folder) });
    assert.match(machine.read(machine.receipt("s-1", machine.path(folder)).diffPath), /^\+again/m);
  });
}

test("our own folder is never captured", async (machine) => {
  machine.write("~/note", "x");
  await machine.save({ cwd: "~" });
  assert.doesNotMatch(machine.read((await machine.save({ cwd: "~" })).diffPath), /\.specweave/);
  await machine.refuses("checkpoint save", /specweave's own folder/, { cwd: "~/.specweave" });
});

test("a mistake in limits.json is named, stops pruning and does not stop a save", async (machine) => {
  await machine.repository();
  for (
    const [text, cause] of [
      ["{", /not a JSON object/],
      [`{"filesize":1}`, /"filesize" is none of/],
      [`{"history":30}`, /"history" must be a duration/],
    ]
  ) {
    machine.limit(text);
    const { code, stderr } = await machine.run("checkpoint save");
    assert.equal(code, 0);
    assert.match(stderr, cause);
    await machine.refuses("checkpoint prune", cause);
  }
  machine.limit('\uFEFF{\r\n"fileSize": " 1 kB "\r\n}\r\n');
  machine.write("big", "x".repeat(1025));
  assert.deepEqual(skippedPaths(await machine.save()), ["big"]);
});

Deno.test("shedding always gets under the limit on new files", async () => {
  const path = fc.array(fc.constantFrom("a", "b", "c", "node_modules"), { maxLength: 4 });
  await fc.assert(
    fc.property(
      fc.array(path, { maxLength: 200, size: "max" }),
      fc.integer({ min: 1, max: 100 }),
      (folders, newFiles) => {
        const paths = folders.map((names, n) => [...names, `f${n}`].join("/"));
        const skipped = new Budget({ newFiles, saveSize: 1, storeSize: 1, never: [] }).excessFiles(
          paths,
        );
        assert.ok(paths.filter(outside(skipped.map(({ path }) => path))).length <= newFiles);
        assert.equal(skipped.length === 0, paths.length <= newFiles);
      },
    ),
    seeded(300),
  );
});
