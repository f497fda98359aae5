// The programs whose output can be told without running them, for `xargs` or `sh` to read.
import { hasOnlyFlags, splitArguments } from "./arguments.ts";
import { matchesOfFind } from "./find.ts";
import { entriesOf, leadsToFolder, resolvePath, UNKNOWN } from "./paths.ts";
import type { Run } from "./run.ts";

/** With these, `ls` prints names and nothing else. */
const ONLY_NAMES = "-aAdrStU";

/** A way to tell what a command prints; `undefined` where that is not plain. */
export function outputOf([name, ...args]: string[], directory: string): Run["input"] {
  if (name === "echo") return () => args.join(" ");
  if (name === "find") return () => matchesOfFind(args, directory).join("\n");
  if (name === "ls" && hasOnlyFlags(args, ONLY_NAMES)) {
    return () => listed(args, directory).join("\n");
  }
}

function listed(args: string[], directory: string): string[] {
  const { has, operands } = splitArguments(args);
  return (operands.length > 0 ? operands : ["."]).flatMap((path) => {
    const place = resolvePath(directory, path);
    if (place === UNKNOWN) return `${path}/${UNKNOWN}`;
    if (has("-d") || !leadsToFolder(place)) return path;
    return entriesOf(place).map(({ name }) => name)
      .filter((name) => has("-a", "-A") || !name.startsWith("."));
  });
}
