// Programs that start another program, or run a script.
import { splitArguments } from "./arguments.ts";
import { UNKNOWN } from "./paths.ts";
import { fromPowerShell } from "./powershell.ts";
import type { Destroyer } from "./run.ts";

/** `valued` are its flags that take a value, `chdir` those that name a folder to start in. */
const wrapper = (valued = "", { skip = 0, chdir = "" } = {}): Destroyer => ({ args, command }) => {
  const { operands, values } = splitArguments(args, {
    valued: `${valued} ${chdir}`,
    inOrder: true,
  });
  return command(operands.slice(skip), values(...chdir.split(" "))[0]);
};

const shell: Destroyer = ({ args, input, script }) => {
  const { has, operands } = splitArguments(args, { valued: "-o -O", inOrder: true });
  if (has("-c")) return script(operands[0] ?? "", operands.slice(1));
  return operands.length === 0 && input ? script(input()) : [];
};

const powerShell: Destroyer = ({ args, script }) => {
  const at = args.findIndex((arg) => /^-c(ommand)?$/i.test(arg));
  return at < 0 ? [] : script(fromPowerShell(args.slice(at + 1).join(" ")));
};

const xargs: Destroyer = ({ args, input, command }) => {
  const { operands, values } = splitArguments(args, {
    valued: "-a -d -E -I -L -n -P -s",
    inOrder: true,
  });
  const lines = input?.().split("\n").filter(Boolean) ?? [UNKNOWN];
  const [marker] = values("-I");
  if (marker) {
    return lines.flatMap((line) => command(operands.map((word) => word.split(marker).join(line))));
  }
  // Whether blanks separate names depends on the flags of both programs, so both readings count.
  return command([...operands, ...new Set([...lines, ...lines.flatMap((l) => l.split(" "))])]);
};

/** By name. */
export const WRAPPERS: Record<string, Destroyer> = {
  bash: shell,
  busybox: wrapper(),
  command: wrapper(),
  dash: shell,
  doas: wrapper("-u"),
  env: wrapper("-u --unset", { chdir: "-C --chdir" }),
  eval: ({ args, script }) => script(args.join(" ")),
  exec: wrapper("-a"),
  nice: wrapper("-n"),
  nohup: wrapper(),
  npx: wrapper("-p --package"),
  powershell: powerShell,
  pwsh: powerShell,
  sh: shell,
  sudo: wrapper("-u -g -h -p -C --user --group", { chdir: "-D --chdir" }),
  time: wrapper("-f -o"),
  timeout: wrapper("-k -s --kill-after --signal", { skip: 1 }),
  xargs,
  zsh: shell,
};
