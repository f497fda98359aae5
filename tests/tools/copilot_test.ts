import assert from "node:assert/strict";
import { payloadFixture, sleep, test } from "../support/machine.ts";

const DOCUMENT =
  /## What was asked\n\n> Add a greeting file\n\n## Last reply\n\n> Added hello\.txt/;

/** A turn that ends now, and the rows of its transcript up to then. */
async function endingTurn(machine) {
  await machine.repository();
  machine.enable();
  const payload = payloadFixture("copilot-agentStop", machine, "copilot-transcript");
  return {
    path: payload.transcriptPath,
    rows: machine.read(payload.transcriptPath),
    fire: () => machine.fire(JSON.stringify({ ...payload, timestamp: Date.now() })),
    async document() {
      await machine.settle();
      return machine.read(machine.receipt(payload.sessionId).docPath);
    },
  };
}

for (const state of ["absent", "empty", "half written"]) {
  test(`the document has the turn although Copilot's transcript was ${state} at the hook`, async (machine) => {
    const { path, rows, fire, document } = await endingTurn(machine);
    Deno.removeSync(path);
    if (state === "empty") machine.write(path, "");
    await fire();
    if (state === "half written") machine.write(path, rows.slice(0, rows.indexOf("Added hello")));
    await sleep(500);
    machine.write(path, `${rows}${JSON.stringify({ type: "hook.end", timestamp: new Date() })}\n`);
    assert.match(await document(), DOCUMENT);
  });
}

test("a transcript that Copilot does not write again is read as it is", async (machine) => {
  const { fire, document } = await endingTurn(machine);
  await fire();
  assert.match(await document(), DOCUMENT);
});
