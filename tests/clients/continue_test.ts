import assert from "node:assert/strict";
import { test } from "../support/machine.ts";
import { CLIENTS, converse, setUpApproved, TODO } from "./clients.ts";
import { startModel } from "./mock_model.ts";
import { openTerminal } from "./terminal.ts";

const REQUEST = "Add a greeting in hello.txt";

test("after Claude Code's rate limit, continue starts Codex on the same work", async (machine) => {
  const { claude } = CLIENTS;
  const calls = [claude.todo, claude.write(machine.path("hello.txt"))];
  await using limited = startModel({ calls, limited: true });
  await using fresh = startModel({});
  Deno.symlinkSync(`${Deno.env.get("CLIENT_MODULES")}/${claude.program}`, `${machine.bin}/claude`);
  claude.configure(machine, limited.url);
  await setUpApproved(machine, "codex", fresh);
  await machine.sh(
    `printf '[projects."%s"]\\ntrust_level = "trusted"\\n' "$PWD" >> ~/.codex/config.toml`,
  );
  assert.notEqual((await converse(machine, claude.ask(REQUEST))).code, 0);

  const terminal = openTerminal(machine, ["specweave", "continue", "codex"]);
  // Codex advertises a newer model at its first start; no other key is pressed.
  await terminal.choose("Use existing model", "2");
  await terminal.shows("Next step: write the test.");
  for (const text of [REQUEST, `- [ ] ${TODO}`, "`hello.txt` +1 -0"]) {
    assert.ok(fresh.requests[0].includes(text), text);
  }
  await machine.settle();
  assert.match(await machine.ok("pickup"), new RegExp(`from Claude Code[^]*> ${REQUEST}`));
});
