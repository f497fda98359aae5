import { Machine } from "../support/machine.ts";

/** Another machine, with its own home and a clone of `first`'s remote. */
export async function secondMachine(first, flags = "") {
  const machine = new Machine();
  machine.env.SPECWEAVE_HOST = "desk";
  machine.remote = first.remote;
  await machine.reclone(flags);
  return machine;
}

/** The remote's branches by name. */
export async function remoteBranches(machine) {
  const lines = await machine.sh(
    "git for-each-ref --format='%(refname:short) %(objectname)' refs/heads",
    { cwd: machine.remote },
  );
  return Object.fromEntries(lines.split("\n").filter(Boolean).map((line) => line.split(" ")));
}
