// Getting work back, on the command line and through mod.ts.
import assert from "node:assert/strict";
import { startAgent } from "../support/agent.ts";
import { Machine } from "../support/machine.ts";
import { libraryCall, rest, shellLine, stepLog, yardsticks } from "./cases.ts";
import { count, medians, sized } from "./measure.ts";
import { editFiles, sourceRepository } from "./projects.ts";
import { inStarts, printRows } from "./table.ts";

export async function benchRestore() {
  const [files, changed] = sized([20_000, 200], [50, 10]);
  await using machine = new Machine();
  await sourceRepository(machine, files);
  const agent = await startAgent(machine);
  let id;
  const prepare = async (isLost) => {
    await agent.turn(
      "Rename the values",
      () => agent.call("Bash", { command: "npm run codemod" }, () => editFiles(machine, changed)),
    );
    id = stepLog(machine).tail().at(-1).id;
    if (isLost) await agent.turn("Tidy up", () => agent.shell("git checkout -q ."));
    await rest(machine);
  };
  /** A case that must bring lost edits back, or else take a turn's edits away. */
  const checked = ({ run, after }, { isLost }) => ({
    before: () => prepare(isLost),
    run,
    async after() {
      await after();
      const dirty = await machine.sh("git status --porcelain | wc -l; git checkout -q .");
      assert.equal(Number(dirty), isLost ? changed : 0);
    },
  });
  const command = (args) => ({
    run: () => shellLine(machine, `specweave ${args()} --yes`).run(),
    after: () => rest(machine),
  });
  const library = (name, options) => libraryCall(machine, name, options);
  const inLibrary = (name) => `\`${name}\` in \`mod.ts\`, the call alone`;
  const [lost, kept] = [{ isLost: true }, { isLost: false }];
  const cases = {
    "`restore`": checked(command(() => `restore ${id}`), lost),
    "`recover`": checked(command(() => "recover"), lost),
    "`undo`": checked(command(() => "undo"), kept),
    [inLibrary("restoreCheckpoint")]: checked(library("restoreCheckpoint", () => ({ id })), lost),
    [inLibrary("recover")]: checked(library("recover"), lost),
    [inLibrary("undo")]: checked(library("undo"), kept),
  };
  const time = await medians({ ...yardsticks(machine), ...cases }, { rounds: sized(11, 1) });
  printRows(
    `Bringing back ${changed} files among ${count(files)}`,
    Object.keys(cases).map((name) => inStarts(name, time[name], time, { statuses: 3, starts: 6 })),
  );
}
