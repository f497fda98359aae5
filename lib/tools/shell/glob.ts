import { entriesOf, infoOf, leadsToFolder, resolvePath } from "./paths.ts";

const MAX_DEPTH = 12;

/** A pattern that matches exactly this text. */
export function escapeGlob(text: string): string {
  return text.replace(/[\\*?[\]{},~]/g, "\\$&");
}

/** The text of a pattern, read as no pattern. */
export function unescapeGlob(pattern: string): string {
  return pattern.replace(/\\(.)/gs, "$1");
}

/** A test for whole names. `*` also matches a slash or a leading dot, as in `find`. */
export function globTest(pattern: string, { ignoreCase = false } = {}): RegExp {
  const source = pattern.replace(/\\.|\[[!^]?\]?(?:\[:\w+:\]|[^\]])*\]|\*+|./gs, (token) => {
    if (token.startsWith("*")) return ".*";
    // Any one character stands in for a class that needs more than letters and digits to read.
    if (token === "?" || /^\[./s.test(token)) return plainClass(token) ?? ".";
    return unescapeGlob(token).replace(/[\\^$.*+?()[\]{}|/]/, "\\$&");
  });
  return new RegExp(`^${source}$`, ignoreCase ? "isu" : "su");
}

/** The paths that a pattern matches, as a shell would spell them; itself if there are none. */
export function expandGlob(pattern: string, directory: string): string[] {
  if (!isPattern(pattern)) return [unescapeGlob(pattern)];
  const names = pattern.split("/");
  let found = [""];
  for (const [at, name] of names.entries()) {
    const slash = at < names.length - 1 ? "/" : "";
    found = found.flatMap((prefix) => {
      if (!isPattern(name)) return prefix + unescapeGlob(name) + slash;
      // To Bash this is `*`, and to zsh any depth; the second covers both.
      if (name === "**" && slash) return foldersBelow(prefix, directory);
      const test = globTest(name);
      return entriesOf(resolvePath(directory, prefix))
        .filter((entry) => test.test(entry.name) && (name[0] === "." || entry.name[0] !== "."))
        .map((entry) => prefix + entry.name + slash);
    });
  }
  const present = found.filter((path) =>
    (path.endsWith("/") ? leadsToFolder : infoOf)(resolvePath(directory, path))
  );
  return present.length > 0 ? present : [unescapeGlob(pattern)];
}

function isPattern(pattern: string): boolean {
  return /[*?[]/.test(pattern.replace(/\\./gs, ""));
}

function plainClass(token: string): string | undefined {
  const [, negation, members] = /^\[([!^]?)((?:\w-\w|[\w.])+)\]$/.exec(token) ?? [];
  const isOrdered = members?.match(/\w-\w/g)?.every((range) => range[0]! <= range[2]!) ?? true;
  if (members && isOrdered) return `[${negation && "^"}${members}]`;
}

function foldersBelow(prefix: string, directory: string, depth = 0): string[] {
  const folders = depth === MAX_DEPTH ? [] : entriesOf(resolvePath(directory, prefix))
    .filter(({ name, isDirectory }) => isDirectory && !/^\.|^node_modules$/.test(name));
  return [
    prefix,
    ...folders.flatMap(({ name }) => foldersBelow(`${prefix}${name}/`, directory, depth + 1)),
  ];
}
