// The process behind `makeHistory`. It runs with a scratch home folder.
import { randomBytes } from "node:crypto";
import { saveStep } from "../../lib/history/save_step.ts";
import { WorktreeHistory } from "../../lib/history/worktree_history.ts";
import { Store } from "../../lib/store/store.ts";

const ids = [];
for (const { files, cwd, days = 0, ...fields } of await new Response(Deno.stdin.readable).json()) {
  for (const [name, content] of Object.entries(files)) {
    const path = `${cwd}/${name}`;
    if (content === null) Deno.removeSync(path);
    else if (typeof content === "number") Deno.writeFileSync(path, randomBytes(content));
    else Deno.writeTextFileSync(path, content);
  }
  using history = await WorktreeHistory.open({ store: Store.open() }, {
    worktree: cwd,
    create: true,
  });
  const at = new Date(Date.now() - days * 86_400_000).toISOString();
  // With a time in the past, a step would share the save before it.
  const event = { trigger: "turn", session: "s-1", tool: "claude", ...fields, at };
  ids.push((await saveStep(history, { event, commits: "all" })).step.id);
}
console.log(JSON.stringify(ids));
