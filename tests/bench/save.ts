import { join } from "node:path";
import { readText } from "../../lib/system/files.ts";
import { has, Machine, payloadFixture, sleep } from "../support/machine.ts";
import { quietOpenCode } from "../support/outside.ts";
import {
  editFiles,
  medians,
  ms,
  peer,
  printTable,
  ratio,
  sourceRepository,
  succeed,
  verdict,
} from "./measure.ts";

const CASES = { 100: [5, "40 MB binary"], 20_000: [5, 5000], 100_000: [5, 5000] };

export async function benchSave() {
  const goals = [[
    "Files",
    "Changed",
    "Event to receipt",
    "`git status`",
    "1.5 times that plus 150 ms",
    "Worker memory",
  ]];
  const peers = [["Files", "Changed", "Gemini CLI", "OpenCode", "jj", "SpecWeave `handoff`"]];
  for (const [files, changes] of Object.entries(CASES)) {
    await using machine = new Machine();
    await sourceRepository(machine, Number(files));
    const payload = payloadFixture("claude-Stop", machine, "claude-transcript");
    const cases = await contenders(machine, payload);
    for (const changed of changes) {
      const edit = () =>
        typeof changed === "number"
          ? editFiles(machine, changed)
          : machine.sh("head -c 40000000 /dev/urandom > model.bin");
      const time = await medians(cases, { rounds: changed === 5 ? 7 : 3, each: edit });
      await edit();
      const memory = await machine.workerPeakMegabytes(payload);
      const allowed = 1.5 * time.status + 150;
      const size = [files, changed].map((value) =>
        Number(value) ? Number(value).toLocaleString("en") : value
      );
      const goal = changed === 5 ? `${ms(allowed)}: ${verdict(time.ours <= allowed)}` : "no goal";
      goals.push([
        ...size,
        ms(time.ours),
        ms(time.status),
        goal,
        `${Math.round(memory)} MB: ${verdict(memory < 150)}`,
      ]);
      const hasGoal = (name) =>
        files === "20000" && changed === 5 && ["gemini", "opencode"].includes(name);
      peers.push([
        ...size,
        ...["gemini", "opencode", "jj", "specweave"].map((name) =>
          ratio(time[name], time.ours) +
          (hasGoal(name) ? `, at least 2: ${verdict(time[name] / time.ours >= 2)}` : "")
        ),
      ]);
    }
  }
  printTable("From event to receipt", goals);
  printTable("The peers' time for the same change, as a multiple of ours", peers);
}

async function contenders(machine, payload) {
  machine.enable();
  quietOpenCode(machine);
  if (has("jj")) await machine.sh("mv .git ..; jj git init --no-colocate; mv ../.git .");
  const command = (...args) => ({ run: () => succeed(machine.spawn(args)) });
  const receipt = () => readText(machine.receiptPath(payload.session_id));
  const gemini = [
    "node",
    join(import.meta.dirname, "gemini_snapshot.mjs"),
    peer("@google/gemini-cli-core/dist/src/index.js"),
  ];
  return {
    status: {
      before: () => machine.sh("sync"),
      ...command("git", "--no-optional-locks", "status", "--porcelain"),
    },
    ours: {
      async run() {
        const before = receipt();
        await machine.fire(payload);
        while (receipt() === before) await sleep(2);
      },
      after: () => machine.idle(),
    },
    gemini: { run: async () => Number((await machine.sh(gemini.join(" "))).split("\n").at(-1)) },
    opencode: command(
      peer(`opencode-linux-${process.arch}/bin/opencode`),
      "debug",
      "snapshot",
      "track",
    ),
    ...has("jj") &&
      { jj: command("jj", "--config", "snapshot.max-new-file-size=100MB", "util", "snapshot") },
    specweave: {
      ...command("node", peer("specweave/bin/specweave.js"), "handoff"),
      // It leaves new files marked in the user's index.
      after: () => machine.sh("git rm -q --cached --ignore-unmatch model.bin"),
    },
  };
}
