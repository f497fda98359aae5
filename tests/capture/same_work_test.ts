import assert from "node:assert/strict";
import { Journal } from "../../lib/store/journal.ts";
import { listNames } from "../../lib/system/files.ts";
import { startAgent } from "../support/agent.ts";
import { sleep, test, WINDOWS } from "../support/machine.ts";

/** Each leaves what git prints as it was, or nearly so. */
const CHANGES = {
  "a new file in an ignored folder": "echo new > notes/new.txt",
  "another branch": "git branch side $(git commit-tree -p HEAD -m side HEAD^{tree})",
  "an edit that keeps the size and the time":
    "cp -p many/7 ../old; echo x > many/7; touch -r ../old many/7",
  "a repository in the place of a deleted file": "git init -q b.txt; echo inner > b.txt/inner",
};

for (const [name, script] of Object.entries(CHANGES)) {
  test(`with hundreds of files unchanged, a save still sees ${name}`, {
    needs: !WINDOWS,
  }, async (machine) => {
    await machine.repository("echo notes > .gitignore");
    await machine.sh("mkdir many notes; for n in $(seq 600); do echo 1 > many/$n; done");
    await machine.sh("echo old > notes/old.txt; rm b.txt");
    const agent = await startAgent(machine);
    const save = async () => {
      const call = { tool_name: "Bash", tool_use_id: crypto.randomUUID() };
      await agent.fire("PreToolUse", { ...call, tool_input: { command: "make" } });
      return journal().log.tail().at(-1);
    };
    const worktrees = machine.state("store", "worktrees");
    const journal = () => new Journal(`${worktrees}/${listNames(worktrees)[0]}`);
    // Until then a file's times prove nothing.
    await sleep(1100);
    const first = await save();
    assert.ok((await journal().recall("cache")).capture.sameWork);
    assert.partialDeepStrictEqual(await save(), { id: first.id, files: 601 });

    await machine.sh(script);
    const { snapshot } = await save();
    assert.notEqual(snapshot, first.snapshot);
    journal().forget("cache");
    assert.equal((await save()).snapshot, snapshot);
  });
}
