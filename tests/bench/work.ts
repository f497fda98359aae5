// Ordinary work by a scripted agent, through the installed hooks.
import { lines } from "../support/agent.ts";
import { ORDINARY_CALL, rest } from "./cases.ts";
import { appendLine, fileName } from "./projects.ts";

/** A prompt, nine calls with a step before and after each, and the turn's end. */
export const STEPS_A_TURN = 20;
/** The files that the work needs of a `sourceRepository`. */
export const WORKED_FILES = 100;

/** Adds a line to one file with the edit tool. */
export function editCall(agent, n) {
  const file_path = agent.machine.path(fileName(n));
  return agent.call("Edit", { file_path }, () => appendLine(agent.machine, [file_path]));
}

/** A turn edits seven files, writes one, and runs `lastLine(turn)` or else a test command. */
export async function work(agent, { turns, lastLine }) {
  for (let turn = 1; turn <= turns; turn++) {
    await agent.turn(`Make the parser accept form ${turn}`, async () => {
      for (let n = 0; n < 7; n++) await editCall(agent, (turn * 3 + n) % WORKED_FILES);
      await agent.write(`src/forms/form${turn}.ts`, lines(`form${turn}`, 40));
      const line = lastLine(turn);
      if (line) await agent.shell(line);
      else await agent.call("Bash", { command: ORDINARY_CALL }, () => {});
    });
  }
  await rest(agent.machine);
}
