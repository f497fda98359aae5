// The stored history of format 1, and what it must come back as.
import assert from "node:assert/strict";
import { join } from "node:path";
import { FIXTURES } from "../support/machine.ts";
import { stateFiles } from "./inspect.ts";

/** Its checkpoints, oldest first. */
export const OLD = JSON.parse(
  Deno.readTextFileSync(join(FIXTURES, "store-v1-history", "expected.json")),
);

/** Puts it into a machine's home folder, as the history of that machine's project. */
export function installFormat1(machine) {
  machine.copyFixture("store-v1-history/state", "~/.specweave");
  const escaped = (path) => JSON.stringify(path).slice(1, -1);
  for (const path of stateFiles(machine, /(current|receipt)\.json$/)) {
    const text = machine.read(path).replaceAll("/home/user/project", escaped(machine.cwd));
    machine.write(path, text.replaceAll("/home/user", escaped(machine.home)));
  }
  const read = (path) => [path, machine.read(path)];
  const current = stateFiles(machine, /current\.json$/).flatMap((path) => {
    const { docPath, diffPath } = machine.readJson(path);
    return [path, docPath, diffPath].map((name) => read(machine.path(name)));
  });
  const documents = stateFiles(machine, /receipt\.json$/).map((path) => machine.readJson(path))
    .map(({ id, docPath }) => [id, machine.read(docPath)]);
  return { current, documents: new Map(documents) };
}

/** Every old checkpoint is listed once and in order, and nothing of format 1 is left. */
export async function assertMigrated(machine, { current, documents }) {
  const labels = (receipts) =>
    receipts.map(({ id, sessionId, trigger, request, savedAt }) => (
      { id, sessionId, trigger, request, savedAt }
    ));
  const listed = (await machine.json("list --all")).filter(({ id }) => documents.has(id))
    .sort((a, b) => a.order - b.order);
  assert.deepEqual(labels(listed), labels(OLD));
  for (const [path, text] of current) assert.equal(machine.read(path), text);
  assert.deepEqual(stateFiles(machine, /manifest|receipt\.json|blobs|commits|unmigrated/), []);
}

/** Each of these old checkpoints gives back its files, index and commits. */
export async function assertRestored(machine, checkpoints = OLD) {
  for (const { id, checkout } of checkpoints) {
    await machine.restore(id, "--to ../back");
    const found = checkout.git
      ? await machine.checkout("../back")
      : { files: await machine.files("../back") };
    assert.deepEqual(found, checkout);
    Deno.removeSync(machine.path("../back"), { recursive: true });
  }
}
