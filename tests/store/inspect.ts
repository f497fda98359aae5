// Looks into the store, and ages or damages it.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { walkFiles } from "../../lib/system/files.ts";

export const DAY = 86_400_000;

/** The files under ~/.specweave whose path matches. */
export function stateFiles(machine, pattern = /./) {
  return walkFiles(machine.state()).filter(([path, { isFile }]) => isFile && pattern.test(path))
    .map(([path]) => machine.state(path)).toArray();
}

/** The bytes in those files. */
export function bytesIn(machine, pattern) {
  return stateFiles(machine, pattern).reduce((sum, path) => sum + Deno.statSync(path).size, 0);
}

/** The ids in the list, oldest first. */
export async function ids(machine, flags = "", options = {}) {
  return (await machine.json(`list ${flags}`, options)).map(({ id }) => id).reverse();
}

/** Writes `a.txt` and saves. */
export function saveText(machine, text, { cwd = "." } = {}) {
  machine.write(`${cwd}/a.txt`, `${text}\n`);
  return machine.save({ cwd });
}

/** Runs a worker to its end, upkeep included. */
export async function tidy(machine) {
  await machine.settle();
  await machine.ok("checkpoint-worker");
  using upkeep = Deno.openSync(machine.state("store", "upkeep"), { write: true, create: true });
  await upkeep.lock(true);
  assert.equal(JSON.parse(machine.read("~/.specweave/last-error.json") ?? "null"), null);
}

/** Changes the stored steps. `change` gets each, and gives the fields to replace. */
export function editSteps(machine, change) {
  for (const path of stateFiles(machine, /\.jsonl$/)) {
    const records = machine.read(path).split("\n").filter(Boolean).map((line) => JSON.parse(line));
    const edited = records.map((record) => record.id ? { ...record, ...change(record) } : record);
    machine.write(path, edited.map((record) => `\n${JSON.stringify(record)}`).join(""));
  }
}

export function daysAgo(days) {
  return new Date(Date.now() - days * DAY).toISOString();
}

/** The files under ~/.specweave that hold a text, as it is or in a git object. */
export async function traces(machine, text) {
  const plain = stateFiles(machine).filter((path) =>
    Buffer.from(Deno.readFileSync(path)).includes(text)
  );
  const packed = await machine.sh(`for pack in $(find ~/.specweave -name '*.pack'); do
    git init -q --bare ../unpacked; git -C ../unpacked unpack-objects -q -r < $pack 2>/dev/null || true
    if git -C ../unpacked cat-file --batch-all-objects --batch | grep -ac '${text}' >/dev/null; then echo $pack; fi
    rm -rf ../unpacked; done`);
  return [...new Set([...plain, ...packed.split("\n").filter(Boolean)])];
}

/** Ways in which a file goes bad. */
export const DAMAGE = {
  missing: (path) => Deno.removeSync(path),
  empty: (path) => Deno.truncateSync(path),
  truncated: (path) => Deno.truncateSync(path, Deno.statSync(path).size >> 1),
  changed(path, fraction = 0.5) {
    const bytes = Deno.readFileSync(path);
    bytes[Math.floor(bytes.length * fraction)] ^= 0xff;
    Deno.writeFileSync(path, bytes);
  },
};
