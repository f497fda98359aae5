/** A program's arguments, sorted as getopt would. */
export interface Arguments {
  /** Each flag with its dashes, and its value or `""`. */
  flags: [name: string, value: string][];
  operands: string[];
  has(...names: string[]): boolean;
  values(...names: string[]): string[];
}

/**
 * Sorts arguments. `valued` lists the flags that take a value, such as `"-t --suffix"`. With
 * `inOrder`, the first operand ends the flags, as for a program that runs another.
 */
export function splitArguments(
  args: string[],
  { valued = "", inOrder = false } = {},
): Arguments {
  const takesValue = valued.split(" ");
  const flags: Arguments["flags"] = [];
  const operands: string[] = [];
  let at = 0;
  for (; at < args.length && !(inOrder && operands.length > 0); at++) {
    const arg = args[at]!;
    if (arg === "--") {
      at++;
      break;
    }
    if (arg.startsWith("--")) {
      const [name = "", attached] = arg.split(/=(.*)/s);
      flags.push([name, attached ?? (takesValue.includes(name) ? args[++at] ?? "" : "")]);
    } else if (/^-./.test(arg)) {
      const letters = [...arg.slice(1)];
      const last = letters.findIndex((letter) => takesValue.includes(`-${letter}`));
      for (const letter of last < 0 ? letters : letters.slice(0, last)) {
        flags.push([`-${letter}`, ""]);
      }
      if (last >= 0) flags.push([`-${letters[last]}`, arg.slice(last + 2) || (args[++at] ?? "")]);
    } else operands.push(arg);
  }
  const values = (...names: string[]) =>
    flags.filter(([name]) => names.includes(name)).map(([, value]) => value);
  return {
    flags,
    operands: operands.concat(args.slice(at)),
    values,
    has: (...names) => values(...names).length > 0,
  };
}

/**
 * Whether every argument that looks like a flag is in `known`, such as `"-qn: --lines"`: the short
 * flags, with a colon after those that take a value, then the long ones. Digits are always known.
 */
export function hasOnlyFlags(args: string[], known: string): boolean {
  const [short = "", ...long] = known.split(" ");
  return args.every((arg) => {
    if (!/^-+[^-]/.test(arg) || arg.startsWith("---")) return true;
    if (arg.startsWith("--")) return long.includes(arg.split("=")[0]!);
    for (const letter of arg.slice(1).replace(/\d/g, "")) {
      if (!/[a-z]/i.test(letter) || !short.includes(letter)) return false;
      if (short.includes(`${letter}:`)) break;
    }
    return true;
  });
}
