import { IS_WINDOWS, parentOf } from "./home.ts";
import { retryWhileInUse } from "./in_use.ts";

/** Runs a file operation, giving `undefined` where the path or a folder on it does not exist. */
export function ifExists<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (error instanceof Deno.errors.NotFound || error instanceof Deno.errors.NotADirectory) return;
    // No file can have a name such as `a?b` there.
    if (IS_WINDOWS && /os error 123\b/.test(String(error))) return;
    throw error;
  }
}

/** Whether anything is at `path`, a dangling link included. */
export function exists(path: string): boolean {
  return ifExists(() => Deno.lstatSync(path)) !== undefined;
}

/** Whether `path` is a folder or a link to one. */
export function isFolder(path: string): boolean {
  return ifExists(() => Deno.statSync(path).isDirectory) ?? false;
}

/** The text of a file with its BOM, if any, or `undefined` if it is missing. */
export function readText(path: string): string | undefined {
  return ifExists(() => Deno.readTextFileSync(path));
}

/** The sorted names in a folder; none if it is missing. */
export function listNames(folder: string): string[] {
  return ifExists(() => Array.from(Deno.readDirSync(folder), ({ name }) => name).sort()) ?? [];
}

/** Removes a file or a whole folder; a missing one is not an error. */
export function remove(path: string): void {
  ifExists(() => retryWhileInUse(() => Deno.removeSync(path, { recursive: true })));
}

/** Moves a file or a folder in one step, replacing any file that is there. */
export function rename(from: string, to: string): void {
  retryWhileInUse(() => Deno.renameSync(from, to));
}

/** Makes a folder and its parents, for the owner alone. */
export function makePrivateFolder(path: string): void {
  Deno.mkdirSync(path, { recursive: true, mode: 0o700 });
}

/** Everything below `folder` that is not a folder, by relative path. Links are not followed. */
export function* walkFiles(
  folder: string,
  enters: (name: string) => boolean = () => true,
): Generator<[path: string, info: Deno.FileInfo]> {
  for (const name of listNames(folder)) {
    const info = ifExists(() => Deno.lstatSync(`${folder}/${name}`));
    if (!info) continue;
    if (!info.isDirectory) yield [name, info];
    else if (enters(name)) {
      for (const [path, info] of walkFiles(`${folder}/${name}`, enters)) {
        yield [`${name}/${path}`, info];
      }
    }
  }
}

/** A folder below `root` and all the folders in it, relative to `root`. */
export function foldersFrom(root: string, folder: string): string[] {
  const entries = ifExists(() => [...Deno.readDirSync(`${root}/${folder}`)]) ?? [];
  const inner = entries.filter(({ isDirectory }) => isDirectory);
  return [folder, ...inner.flatMap(({ name }) => foldersFrom(root, `${folder}/${name}`))];
}

/** The path with its links resolved, or as it is if it does not exist. */
export function canonical(path: string): string {
  return ifExists(() => Deno.realPathSync(path)) ?? path;
}

/** A path with the links in its folders resolved, as far as those exist. It may itself be a link. */
export function canonicalEntry(path: string): string {
  const folder = parentOf(path);
  if (folder.length >= path.length) return path;
  const real = ifExists(() => Deno.realPathSync(folder)) ?? canonicalEntry(folder);
  return `${real.replace(/[\\/]$/, "")}/${path.slice(folder.length).replace(/^[\\/]/, "")}`;
}

/** Whether an error says that we may not write there, or that there is no room. */
export function isUnwritable(error: unknown): boolean {
  return error instanceof Deno.errors.PermissionDenied ||
    /Read-only file system|No space left|not enough space|quota exceeded/i.test(String(error));
}

/** Whether a file can be made in a folder. Only trying tells, in a sandbox. */
export function canWriteIn(folder: string): boolean {
  try {
    Deno.removeSync(Deno.makeTempFileSync({ dir: folder, prefix: ".specweave-" }));
    return true;
  } catch (error) {
    if (!isUnwritable(error)) throw error;
    return false;
  }
}
