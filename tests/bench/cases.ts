// What `medians` takes. Every process starts through `/bin/sh -c`, as a tool starts a hook.
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { Journal } from "../../lib/store/journal.ts";
import { listNames, makePrivateFolder, readText } from "../../lib/system/files.ts";
import { after } from "../../lib/system/time.ts";
import { payloadFixture, sleep } from "../support/machine.ts";
import { SOURCE } from "../support/suite.ts";
import { succeed } from "./measure.ts";

export const ORDINARY_CALL = "npm test";

/** Waits until nothing runs in the background. Tidying up after a large save can take a while. */
export async function rest(machine) {
  const end = performance.now() + 180_000;
  while (machine.processes().length > 0 && performance.now() < end) await sleep(10);
  await machine.idle();
}

export function shellLine(machine, line, options = {}) {
  return {
    run: () => succeed(machine.spawn(["/bin/sh", "-c", line], { input: "", ...options })),
    after: () => rest(machine),
  };
}

/** The two units of the goals: an empty Deno script, and `git status`. */
export function yardsticks(machine) {
  machine.write("../empty/empty.js", "");
  return {
    start: shellLine(machine, `"${Deno.execPath()}" run empty.js`, { cwd: "../empty" }),
    status: shellLine(machine, "git --no-optional-locks status --porcelain"),
  };
}

export function statusLine(machine) {
  const input = JSON.stringify(payloadFixture("claude-statusLine", machine));
  return shellLine(machine, "specweave statusline", { input });
}

/** The project's step log, once it has one. */
export function stepLog(machine) {
  const [name] = listNames(machine.state("store", "worktrees"));
  return name && new Journal(machine.state("store", "worktrees", name)).log;
}

/** The fields of a hook's payload for a new shell call. */
export function shellCall(command) {
  return { tool_name: "Bash", tool_input: { command }, tool_use_id: crypto.randomUUID() };
}

/** The installed hook before a shell call. It takes `Infinity` if the save ran into the cap. */
export function waitedSave(agent, command = ORDINARY_CALL) {
  const { machine } = agent;
  return {
    async run() {
      const known = stepLog(machine)?.tail().at(-1)?.order ?? 0;
      const start = performance.now();
      await agent.fire("PreToolUse", shellCall(command));
      const time = performance.now() - start;
      await rest(machine);
      // The hook fails open, so only its step shows that it did the work.
      const step = stepLog(machine)?.after(known).find(({ trigger }) => trigger === "before-call");
      assert.ok(step, `Nothing was saved before \`${command}\``);
      if (step.late || step.byWorker) return Infinity;
      assert.deepEqual(step.missed ?? step.skipped ?? [], []);
      return time;
    },
  };
}

/** From the hook at a turn's end until `current.json` is replaced. */
export function turnEnd(agent) {
  const { machine } = agent;
  const payload = payloadFixture("claude-Stop", machine, "claude-transcript");
  const path = machine.receiptPath(payload.session_id);
  const receipt = () => readText(path);
  machine.enable("0");
  return {
    async run() {
      const before = receipt();
      // Polling would add its own interval, and take a core from the worker.
      makePrivateFolder(dirname(path));
      using watcher = Deno.watchFs(dirname(path), { recursive: false });
      using _limit = after(30_000, () => watcher.close());
      const start = performance.now();
      const fired = agent.fire("Stop", payload);
      for await (const { paths } of watcher) if (paths.includes(path)) break;
      const time = performance.now() - start;
      await fired;
      assert.notEqual(receipt(), before);
      return time;
    },
    after: () => rest(machine),
  };
}

/** Runs a script in the project, in which `~source/` stands for the program's source folder. */
export function runScript(machine, script) {
  machine.write("../script.ts", script.replaceAll("~source", SOURCE));
  const config = join(SOURCE, "deno.json");
  return machine.sh(`"${Deno.execPath()}" run -A --config "${config}" ../script.ts`, {
    env: { DENO_DIR: Deno.env.get("DENO_DIR") },
  });
}

/** A function of mod.ts. Only the call is timed: its caller is running already. */
export function libraryCall(machine, name, options = () => ({})) {
  const script = () =>
    `import { ${name} } from "~source/mod.ts";
    const start = performance.now();
    await ${name}(${JSON.stringify({ directory: ".", ...options() })});
    console.log(performance.now() - start);`;
  return {
    run: async () => Number(await runScript(machine, script())),
    after: () => rest(machine),
  };
}
