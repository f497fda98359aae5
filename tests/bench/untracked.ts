// Waited-for saves in a project with much that git does not track.
import { startAgent } from "../support/agent.ts";
import { Machine } from "../support/machine.ts";
import { rest, shellLine, waitedSave, yardsticks } from "./cases.ts";
import { onlyReading } from "./floors.ts";
import { count, medians, sized } from "./measure.ts";
import { ageCheckout, editFiles, fillFolder, sourceRepository } from "./projects.ts";
import { fasterThan, inStarts, printRows, WAITED_GOAL } from "./table.ts";

const GENERATED = sized(
  { "node_modules": 20_000, ".venv": 5000, "target": 5000 },
  { "node_modules": 50, ".venv": 20, "target": 20 },
);
const [FILES, IGNORED, BRANCHES, STASHES] = sized([1000, 50, 200, 20], [20, 5, 4, 2]);

export async function benchUntracked() {
  await using machine = new Machine();
  await livedInProject(machine);
  const agent = await startAgent(machine);
  const before = () => editFiles(machine, 5);
  const time = await medians({
    ...yardsticks(machine),
    ordinary: { ...waitedSave(agent), before },
    removal: { ...waitedSave(agent, "rm -rf node_modules"), before },
  }, { rounds: sized(15, 1) });
  const folders = Object.entries(GENERATED).map(([name, files]) =>
    `${count(files)} in \`${name}\``
  );
  printRows(
    `${count(FILES)} files, ${folders.join(", ")}, ${IGNORED} small ignored files, ` +
      `${BRANCHES} branches and ${STASHES} stashes`,
    [
      inStarts("Waited-for save", time.ordinary, time, WAITED_GOAL),
      inStarts("The same before `rm -rf node_modules`", time.removal, time, WAITED_GOAL),
      ...await targetRows(agent),
    ],
  );
}

async function livedInProject(machine) {
  await sourceRepository(machine, FILES, [...Object.keys(GENERATED), "*.local"]);
  // Each branch has a commit that the remote lacks.
  await machine.sh(`for n in $(seq ${BRANCHES}); do
      echo "branch $n" > a.txt; git add a.txt
      git branch "topic-$n" "$(git commit-tree -p HEAD -m "Topic $n" "$(git write-tree)")"
    done
    git reset -q --hard
    for n in $(seq ${STASHES}); do echo "stash $n" > b.txt; git stash -q; done
    for n in $(seq ${IGNORED}); do echo "PORT=$n" > "settings-$n.local"; done`);
  for (const [name, files] of Object.entries(GENERATED)) fillFolder(machine, name, files);
  await ageCheckout(machine);
}

/** A call that would remove a folder outside the worktree. It is new to the store in every round. */
async function targetRows(agent) {
  const { machine } = agent;
  const files = sized(10_000, 50);
  const time = await medians({
    copy: shellLine(machine, "cp -a ~/data ~/copy && sync"),
    floor: onlyReading(machine, "~/data"),
    waited: waitedSave(agent, "rm -rf ~/data"),
  }, {
    rounds: sized(3, 1),
    async each() {
      // The last call's target is looked at until its turn is over.
      await agent.fire("Stop");
      await rest(machine);
      await machine.sh("rm -rf ~/data ~/copy");
      fillFolder(machine, "~/data", files);
      await machine.sh("sync");
    },
  });
  const copy = { name: "`cp -a` and `sync`", other: time.copy };
  return [
    fasterThan(`The same before \`rm -rf\` of ${count(files)} files outside`, time.waited, {
      ...copy,
      least: 2,
    }),
    fasterThan("Floor: a script that only reads and hashes those", time.floor, copy),
  ];
}
