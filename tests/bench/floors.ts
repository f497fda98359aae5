// The least that a Deno script with the program's flags can do for a goal, as cases for `medians`.
import { RUN_ARGUMENTS } from "../../lib/system/self_command.ts";
import { sleep } from "../support/machine.ts";
import { shellLine } from "./cases.ts";

/** Runs a script. It is written outside the project, with any files beside it. */
function script(machine, name, files) {
  for (const [file, text] of Object.entries(files)) machine.write(`../${name}/${file}`, text);
  const main = machine.path(`../${name}/main.js`);
  return shellLine(machine, `"${Deno.execPath()}" ${RUN_ARGUMENTS.join(" ")} "${main}"`);
}

/** Starts a detached process that does nothing, and exits. */
export function onlyStarting(machine) {
  return script(machine, "starting", {
    "main.js": `const silent = { stdin: "null", stdout: "null", stderr: "null" };
      new Deno.Command("true", { detached: true, ...silent }).spawn().unref();
      Deno.exit();`,
  });
}

/** Looks at each file in a folder's subfolders, reads it and hashes it. It writes nothing. */
export function onlyReading(machine, folder) {
  return script(machine, "reading", {
    "main.js": `import { hash } from "node:crypto";
      const top = ${JSON.stringify(machine.path(folder))};
      for (const { name: part } of Deno.readDirSync(top)) {
        for (const { name } of Deno.readDirSync(top + "/" + part)) {
          const path = top + "/" + part + "/" + name;
          if (Deno.lstatSync(path).isFile) hash("sha1", Deno.readFileSync(path));
        }
      }
      Deno.exit();`,
  });
}

/** Starts a worker, whose thread asks git for the status and the diff and syncs a file. It saves nothing. */
export function onlyPublishing(machine) {
  const done = machine.path("../publishing/done");
  const { run, after } = script(machine, "publishing", {
    "main.js": `const args = [...${
      JSON.stringify(RUN_ARGUMENTS)
    }, import.meta.resolve("./worker.js")];
      const silent = { stdin: "null", stdout: "null", stderr: "null" };
      new Deno.Command(Deno.execPath(), { args, detached: true, ...silent }).spawn().unref();
      Deno.exit();`,
    "worker.js": `new Worker(import.meta.resolve("./thread.js"), { type: "module" });`,
    "thread.js": `const git = (...args) => new Deno.Command("git", { args }).output();
      await git("--no-optional-locks", "status", "--porcelain");
      const { stdout } = await git("diff-tree", "-p", "HEAD", "HEAD");
      const file = Deno.createSync(${JSON.stringify(done)} + ".new");
      file.writeSync(stdout);
      file.syncDataSync();
      Deno.renameSync(${JSON.stringify(done)} + ".new", ${JSON.stringify(done)});
      close();`,
  });
  return {
    async run() {
      await run();
      while (!machine.exists(done)) await sleep(2);
    },
    after: () => after().then(() => Deno.removeSync(done)),
  };
}
