import assert from "node:assert/strict";
import { test } from "../support/machine.ts";
import { approve, CLIENTS, codexHooks, converse, savedSteps, setUp, TODO } from "./clients.ts";
import { REPLY, startModel, WORKING } from "./mock_model.ts";

const PROMPT = "Add a greeting file";

for (const [name, client] of Object.entries(CLIENTS)) {
  for (const limited of [false, true]) {
    test(`${name}: a ${limited ? "rate-limited" : "finished"} turn leaves the edit and a document that works`, async (machine) => {
      await using model = startModel({
        calls: [client.todo, client.write(machine.path("hello.txt"))],
        limited,
      });
      await setUp(machine, name, model);
      if (name === "codex") approve(machine, await codexHooks(machine));
      const { stdout, stderr } = await converse(machine, client.ask(PROMPT));
      assert.equal(machine.read("hello.txt"), "hello\n", stdout + stderr);

      const receipts = (await machine.json("checkpoint list")).filter(({ files }) => files > 0);
      assert.deepEqual(receipts.map(({ tool }) => tool), [name]);
      const [{ docPath, diffPath }] = receipts;
      // Gemini CLI has no event for a failed turn.
      const ending = !limited ? "turn" : name === "gemini" ? "session-end" : "limit";
      const triggers = savedSteps(machine).map(({ trigger }) => trigger);
      assert.ok(triggers.includes(ending), triggers.join());
      assert.match(machine.read(diffPath), /^\+hello$/m);
      const document = machine.read(docPath);
      // At a turn's end Gemini CLI gives all that the model said in it as one reply.
      const earlier = name === "gemini" ? `(> ${WORKING}\n)*` : "";
      assert.match(
        document,
        new RegExp(
          `## What was asked\n\n> "?${PROMPT}"?\n\n## Last reply\n\n${earlier}> ${
            limited ? WORKING : REPLY
          }\n`,
        ),
      );
      assert.ok(
        document.includes(`- [ ] ${TODO}\n`) && document.includes("- `hello.txt` +1 -0 (new)"),
        document,
      );
      assert.doesNotMatch(document, /limit reached|usage limit|\b429\b/i);

      const [restore, resume] = document.match(/(?<=^ {4})cd .*/gm);
      await machine.sh(`rm hello.txt; cd /; ${restore}`);
      assert.equal(machine.read("hello.txt"), "hello\n");
      Object.assign(model, { limited: false, requests: [] });
      const again = await converse(machine, `cd /; ${client.askAgain(resume, "Go on")}`);
      assert.ok(model.requests[0]?.includes(PROMPT), again.stdout + again.stderr);
      assert.equal((await machine.json("auto-handoff status")).lastError, null);
    });
  }
}
