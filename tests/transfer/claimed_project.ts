// A SpecWeave project with tasks to claim, and its remote.
export const LEDGER = ".specweave/increments/0002-csv-export/ledger.jsonl";
export const inSession = (id) => ({ env: { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: id } });
export const onRemote = (machine, command) => machine.sh(command, { cwd: machine.remote });

export async function project(machine) {
  machine.copyFixture("specweave/spec-tasks/project");
  machine.write(LEDGER, "");
  await machine.repository();
}
