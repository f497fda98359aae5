import { Machine } from "../support/machine.ts";
import { editFiles, medians, ms, ratio, sized, sourceRepository, succeed } from "./measure.ts";

const FILES = sized(20_000, 1000);

const WORK = {
  [`${FILES} new files`]: {
    prepare: (machine) => machine.repository(),
    change(machine) {
      const mark = crypto.randomUUID();
      for (let n = 0; n < FILES; n++) {
        machine.write(`new/m${n % 97}/file${n}.ts`, `export const v${n} = "${mark}";\n`.repeat(20));
      }
    },
  },
  [`10 edits among ${FILES} files`]: {
    prepare: (machine) => sourceRepository(machine, FILES),
    change: (machine) => editFiles(machine, 10),
  },
};

/**
 * Times handoff and pickup, and gives a table's rows, header first. `earlier` is the path of another
 * build of the program, which then takes turns with this one on the same work.
 */
export async function transferRows({ earlier = undefined, rounds = 3 } = {}) {
  const rows = [["Command", "Time", "Earlier build", "Times as fast"]];
  for (const [work, { prepare, change }] of Object.entries(WORK)) {
    await using machine = new Machine();
    await prepare(machine);
    await machine.sh("git clone -q ../remote.git ../taker");
    const programs = { now: machine.program, ...earlier && { earlier } };
    const cases = Object.entries(programs).flatMap(([build, program]) =>
      casesOf(machine, { build, program, change })
    );
    const times = await medians(Object.fromEntries(cases), { rounds });
    for (const command of ["handoff", "pickup"]) {
      const [now, before] = [times[`${command} now`], times[`${command} earlier`]];
      rows.push([`${command}, ${work}`, ms(now), before ? ms(before) : "-", ratio(before, now)]);
    }
  }
  return rows;
}

function casesOf(machine, { build, program, change }) {
  // Each side of each build has a store of its own, and no run finds its content there already.
  const run = (command, cwd) => {
    const HOME = machine.path(`../${build}-${command}`);
    Deno.mkdirSync(HOME, { recursive: true });
    return succeed(machine.spawn([program, command], { cwd, env: { HOME } }));
  };
  const reset = `for side in project taker; do
      git -C ../$side reset -q --hard; git -C ../$side clean -qfd; git -C ../$side status -s
    done; git push -q origin :wip/main :specweave-handoff`;
  return [
    [`handoff ${build}`, { before: () => change(machine), run: () => run("handoff", ".") }],
    [`pickup ${build}`, { run: () => run("pickup", "../taker"), after: () => machine.sh(reset) }],
  ];
}
