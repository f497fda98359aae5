import assert from "node:assert/strict";
import { join } from "node:path";
import { lines, startAgent } from "./support/agent.ts";
import { test } from "./support/machine.ts";
import { SOURCE } from "./support/suite.ts";

const CONFIG = ["--config", join(SOURCE, "deno.json")];
const withCache = () => ({ env: { DENO_DIR: Deno.env.get("DENO_DIR") } });

test("mod.ts saves, lists, recovers, undoes and restores", async (machine) => {
  await machine.repository();
  const agent = await startAgent(machine, { quick: true });
  await agent.turn("Write", () => agent.write("work.md", lines("work", 3)));
  machine.write(
    "../use.ts",
    `import * as api from ${JSON.stringify(import.meta.resolve("../mod.ts"))};
    const here = { directory: "." };
    const { id } = await api.saveCheckpoint({ ...here, note: "n" });
    Deno.removeSync("work.md");
    const aborted = await api.recover({ ...here, signal: AbortSignal.abort() }).then(() => false, () => true);
    console.log(JSON.stringify({
      aborted,
      recovered: (await api.recover(here)).recoveries[0].changes.write,
      undone: (await api.undo(here)).changes.delete,
      bytes: (await api.readSavedFile({ ...here, id, path: "work.md" })).length,
      restored: (await api.restoreCheckpoint({ ...here, id })).changes.write,
      isListed: api.listCheckpoints(".").some((receipt) => receipt.id === id),
      oldest: (await api.listHistory(here))[0].entries.at(-1).what,
      refused: await api.undo({ ...here, id: "zz" }).catch((error) => error instanceof api.Failure),
    }));`,
  );
  const { stdout, stderr } = await machine.spawn([
    Deno.execPath(),
    "run",
    "-A",
    ...CONFIG,
    "../use.ts",
  ], withCache());
  assert.deepEqual(JSON.parse(stdout || JSON.stringify(stderr)), {
    aborted: true,
    recovered: ["work.md"],
    undone: ["work.md"],
    bytes: lines("work", 3).length,
    restored: ["work.md"],
    isListed: true,
    oldest: "Write",
    refused: true,
  });
});

test("`deno task status` reports from the source, with a history in the store", async (machine) => {
  await machine.repository();
  await (await startAgent(machine)).turn("Look", () => {});
  const { code, stdout, stderr } = await machine.spawn([
    Deno.execPath(),
    "task",
    ...CONFIG,
    "--cwd",
    SOURCE,
    "status",
  ], withCache());
  assert.equal(code, 0, stderr);
  assert.match(stdout, /checkpoints: on.*Last failure: none.*Claude Code +ok/s);
});
