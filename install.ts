// Installs, upgrades or removes specweave. Run it with `deno run -A install.ts`.
import { defineCommand } from "./cli/command.ts";
import { errorLines, type Line, print, tell } from "./cli/output.ts";
import { runCommand } from "./cli/run_command.ts";
import { withProgress } from "./cli/terminal.ts";
import { install, uninstall } from "./lib/install/install.ts";
import { linkIntoPath, type Reach } from "./lib/install/link.ts";
import { IS_WINDOWS, statePath, tildePath } from "./lib/system/home.ts";
import { PROGRAM_FROM_HOME, programPath } from "./lib/store/program.ts";
import { turnOff } from "./lib/install/wiring/turn_off.ts";

const installer = defineCommand({
  summary: "Install or upgrade specweave in ~/.specweave, prove it, and turn its hooks on",
  flags: {
    "no-hooks": { help: "Leave the coding tools' settings alone" },
    "no-compile": { help: "Install the bundle without trying to compile a binary" },
    "uninstall": { help: "Remove the hooks and the program; checkpoints stay" },
  },
  example: "--no-hooks",
  textOnly: true,
  async run({ flags }) {
    if (flags.uninstall) {
      const problems = await turnOff();
      await uninstall();
      const lines = [`Removed specweave. Your checkpoints are still in ${tildePath(statePath())}.`];
      return {
        json: null,
        lines,
        messages: problems.flatMap(errorLines),
        exitCode: problems.length > 0 ? 1 : 0,
      };
    }
    const { form, fallback } = await withProgress(
      "Building",
      () => install({ tryCompile: !flags["no-compile"] }),
    );
    tell(
      fallback !== undefined &&
        `No binary (${fallback}); installed a bundle with its own Deno instead.`,
    );
    print([
      `Installed ${
        tildePath(programPath())
      } as a ${form}. It saved and restored a scratch repository.`,
      ...reachLines(linkIntoPath()),
    ]);
    if (flags["no-hooks"]) return;
    const { code } = await new Deno.Command(programPath(), {
      args: ["auto-handoff", "on"],
      stdin: "null",
    }).spawn().status;
    return { json: null, lines: [], exitCode: code };
  },
});

function reachLines(reach: Reach): Line[] {
  if (reach.kind === "linked") return [`The command is on your PATH as ${tildePath(reach.path)}.`];
  if (reach.kind === "name taken") {
    return [
      `Another specweave is at ${
        tildePath(reach.path)
      } and stays as it is. Run this one as ${PROGRAM_FROM_HOME}.`,
    ];
  }
  const line = IS_WINDOWS
    ? `$env:Path += ";$HOME\\.specweave\\bin"`
    : `export PATH="$HOME/.specweave/bin:$PATH"`;
  return ["To run it by its name, add this line to your shell's profile:", `  ${line}`];
}

Deno.exit(await runCommand(Deno.args, { call: "deno run -A install.ts", command: installer }));
