import { Machine } from "../support/machine.ts";
import { medians, ms, printTable, sized, succeed } from "./measure.ts";
import { editFiles, sourceRepository } from "./projects.ts";

const FILES = sized(20_000, 1000);
const NEW_FILES = sized(5000, 100);

const WORK = {
  [`${NEW_FILES.toLocaleString("en")} new files`]: {
    prepare: (machine) => machine.repository(),
    change(machine) {
      const mark = crypto.randomUUID();
      for (let n = 0; n < NEW_FILES; n++) {
        machine.write(`new/m${n % 97}/file${n}.ts`, `export const v${n} = "${mark}";\n`.repeat(20));
      }
    },
  },
  [`10 edits among ${FILES.toLocaleString("en")} files`]: {
    prepare: (machine) => sourceRepository(machine, FILES),
    change: (machine) => editFiles(machine, 10),
  },
};

export async function benchTransfer() {
  const rows = [["Work", "`handoff`", "`pickup`"]];
  for (const [work, { prepare, change }] of Object.entries(WORK)) {
    await using machine = new Machine();
    await prepare(machine);
    await machine.sh("git clone -q ../remote.git ../taker");
    const time = await medians(casesOf(machine, change), { rounds: 3 });
    rows.push([work, ms(time.handoff), ms(time.pickup)]);
  }
  printTable("Moving work through a remote on the same disk", rows);
}

function casesOf(machine, change) {
  // Each side has a store of its own, so that pickup does not find the content there already.
  const run = (command, cwd) => {
    const HOME = machine.path(`../${command}`);
    Deno.mkdirSync(HOME, { recursive: true });
    return succeed(machine.run(command, { cwd, env: { HOME } }));
  };
  const reset = `for side in project taker; do
      git -C ../$side reset -q --hard; git -C ../$side clean -qfd; git -C ../$side status -s
    done; git push -q origin :wip/main :specweave-handoff`;
  return {
    handoff: { before: () => change(machine), run: () => run("handoff", ".") },
    pickup: { run: () => run("pickup", "../taker"), after: () => machine.sh(reset) },
  };
}
