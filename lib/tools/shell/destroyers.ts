// The programs whose targets are known. To add one, add a line.
import { filesOfPatch } from "../patch_files.ts";
import { splitArguments } from "./arguments.ts";
import { copy, link, move, rsync } from "./copiers.ts";
import { find } from "./find.ts";
import { git } from "./git.ts";
import { expandGlob } from "./glob.ts";
import { lastName, overwritten, removed } from "./paths.ts";
import type { Destroyer } from "./run.ts";
import { SERVER_CLIENTS } from "./servers.ts";
import { WRAPPERS } from "./wrappers.ts";

const removes: Destroyer = ({ args, directory }) =>
  removed(directory, splitArguments(args).operands);

/** A program that overwrites its operands; `valued` are its flags that take a value. */
const overwrites = (valued: string): Destroyer => ({ args, directory }) =>
  overwritten(directory, splitArguments(args, { valued }).operands);

/** A program that overwrites the file given to one of these flags. */
const writesTo = (valued: string): Destroyer => ({ args, directory }) => {
  const files = splitArguments(args, { valued }).values(...valued.split(" "));
  return overwritten(directory, files.filter((file) => file !== "-"));
};

const tee: Destroyer = (run) =>
  splitArguments(run.args).has("-a", "--append") ? [] : overwrites("")(run);

const dd: Destroyer = ({ args, directory }) =>
  overwritten(directory, args.filter((arg) => arg.startsWith("of=")).map((arg) => arg.slice(3)));

/** `sed -i` and `perl -i`; the script is the first operand unless one of these flags gives it. */
const editsInPlace = (valued: string): Destroyer => ({ args, directory }) => {
  const inPlace = /^(-[nprEsuzlw0-9]*i|--in-place)/;
  if (!args.some((arg) => inPlace.test(arg))) return [];
  // The rest of that flag is a suffix, and BSD's sed takes an empty one as a word of its own.
  const { has, operands } = splitArguments(args.filter((a) => a && !inPlace.test(a)), { valued });
  return overwritten(directory, operands.slice(has(...valued.split(" ")) ? 0 : 1));
};

const sqlite: Destroyer = ({ args, directory }) => {
  const [file, ...statements] = args.filter((arg, at) =>
    !arg.startsWith("-") && !/^--?(cmd|init|separator|nullvalue)$/.test(args[at - 1] ?? "")
  );
  const onlyReads = args.some((arg) => /^--?readonly$/.test(arg)) || statements.length > 0 &&
      statements.every((sql) => /^\s*(select\b|\.(tables|schema|dump)\b)[^;\n]*;?\s*$/i.test(sql));
  if (!file || file === ":memory:" || onlyReads) return [];
  return overwritten(directory, [file, `${file}-wal`, `${file}-journal`]);
};

/** A cmdlet that destroys its first `count` paths. It expands wildcards and lists by itself. */
const cmdlet = (count: number): Destroyer => ({ args, directory }) => {
  if (args.some((arg) => /^-(WhatIf|Append)$/i.test(arg))) return [];
  const valued = /^-(ErrorAction|EA|Filter|Include|Exclude|Value|Encoding|InputObject)$/i;
  const paths = args.filter((arg, at) => !arg.startsWith("-") && !valued.test(args[at - 1] ?? ""))
    .slice(0, count).flatMap((arg) => arg.split(",")).filter(Boolean);
  return removed(directory, paths.flatMap((path) => expandGlob(path, directory)));
};

/** By name, in lower case. */
const DESTROYERS: Record<string, Destroyer> = {
  ...WRAPPERS,
  ...SERVER_CLIENTS,
  apply_patch: ({ args, directory, input }) =>
    overwritten(directory, filesOfPatch(args[0] ?? input?.() ?? "")),
  cp: copy,
  curl: writesTo("-o --output"),
  dd,
  find,
  git,
  install: copy,
  ln: link,
  mv: move,
  perl: editsInPlace("-e -E"),
  rimraf: removes,
  rm: removes,
  rsync,
  sed: editsInPlace("-e -f --expression --file"),
  shred: overwrites("-n -s --iterations --size"),
  sort: writesTo("-o --output"),
  sqlite3: sqlite,
  tee,
  truncate: overwrites("-s -r --size --reference"),
  unlink: removes,
  wget: writesTo("-O --output-document"),

  "clear-content": cmdlet(Infinity),
  del: cmdlet(Infinity),
  "out-file": cmdlet(1),
  rd: cmdlet(Infinity),
  "remove-item": cmdlet(Infinity),
  ri: cmdlet(Infinity),
  "set-content": cmdlet(1),
};

/** What is known of a program as a line names it, and its name in the table. */
export function destroyerOf(program: string): { name: string; destroys: Destroyer } | undefined {
  const name = lastName(program).toLowerCase().replace(/\.exe$/, "");
  if (Object.hasOwn(DESTROYERS, name)) return { name, destroys: DESTROYERS[name]! };
}
