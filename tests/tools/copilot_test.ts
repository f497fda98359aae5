import assert from "node:assert/strict";
import { payloadFixture, sleep, test } from "../support/machine.ts";

const DOCUMENT =
  /## What was asked\n\n> Add a greeting file\n\n## Last reply\n\n> Added hello\.txt/;

/** The payload of a turn that has just ended, with a transcript that was last written before it. */
async function justEnded(machine) {
  await machine.repository();
  machine.enable();
  const payload = payloadFixture("copilot-agentStop", machine, "copilot-transcript");
  const rows = machine.read(payload.transcriptPath);
  const writeEarlier = (text) => {
    machine.write(payload.transcriptPath, text);
    Deno.utimeSync(payload.transcriptPath, 1, 1);
  };
  const fire = () => machine.fire(JSON.stringify({ ...payload, timestamp: Date.now() }));
  const document = async () => {
    await machine.settle();
    return machine.read(machine.receipt(payload.sessionId).docPath);
  };
  return { path: payload.transcriptPath, rows, writeEarlier, fire, document };
}

test("the document has a turn that Copilot writes to its transcript after the hook", async (machine) => {
  const { path, rows, writeEarlier, fire, document } = await justEnded(machine);
  writeEarlier("");
  await fire();
  await sleep(500);
  // In one step, since the worker is watching.
  machine.write(`${path}.new`, rows);
  Deno.renameSync(`${path}.new`, path);
  assert.match(await document(), DOCUMENT);
});

test("a transcript that Copilot does not write again is read as it is", async (machine) => {
  const { rows, writeEarlier, fire, document } = await justEnded(machine);
  writeEarlier(rows);
  await fire();
  assert.match(await document(), DOCUMENT);
});
