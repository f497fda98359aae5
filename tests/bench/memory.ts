// Rows for the peak memory of the largest process.
import { ORDINARY_CALL, rest, shellCall } from "./cases.ts";
import { peakMegabytes } from "./measure.ts";
import { memoryRow } from "./table.ts";

export async function commandMemory(machine, label, args) {
  const peak = await peakMegabytes(machine, [machine.program, ...args.split(" ")]);
  await rest(machine);
  return memoryRow(label, peak);
}

/** The waited-for save, and a worker that saves, reviews and tidies; each after a `change`. */
export async function saveMemory({ machine, session, cwd }, label, change) {
  const [{ hooks: [{ command }] }] = machine.readJson("~/.claude/settings.json").hooks.PreToolUse;
  const event = { session_id: session, cwd, hook_event_name: "PreToolUse" };
  const input = JSON.stringify({ ...event, ...shellCall(ORDINARY_CALL) });
  await change();
  const hook = await peakMegabytes(machine, ["/bin/sh", "-c", command], { input });
  await rest(machine);
  await change();
  const worker = await machine.workerPeakMegabytes({ session_id: session });
  await rest(machine);
  return [memoryRow(`${label}, waited-for save`, hook), memoryRow(`${label}, worker`, worker)];
}
