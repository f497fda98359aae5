// Disks on macOS and Windows find a file under any case, and macOS under any Unicode form too.
import { ifExists } from "./files.ts";
import { IS_WINDOWS } from "./home.ts";

const DEVICE = /^(con(in\$|out\$)?|prn|aux|nul|com[1-9]|lpt\d) *(\.|$)/i;

/** Whether this system keeps one name for a device, or does not allow it. */
export function isReservedName(name: string): boolean {
  // deno-lint-ignore no-control-regex
  return IS_WINDOWS && (DEVICE.test(name) || /[\0-\x1f<>:"\\|?*]|[. ]$/.test(name));
}

/** What is left of a name when case and Unicode form do not count. */
export function foldName(name: string): string {
  return name.normalize("NFC").toLowerCase();
}

/** Whether the disk finds the file at `path` under another spelling of `name`, which ends it. */
export function hasOtherSpellings(path: string, name: string): boolean {
  const folder = path.slice(0, -name.length);
  const inodeOf = (spelling: string) => ifExists(() => Deno.lstatSync(folder + spelling).ino);
  const others = [name.toUpperCase(), name.toLowerCase(), name.normalize(), name.normalize("NFD")];
  return others.some((other) => other !== name && inodeOf(other) !== undefined);
}

/** A test of whether a path below `root` is spelled on disk just as given. It lists each folder once. */
export function exactSpelling(root: string): (path: string) => boolean {
  const listings = new Map<string, Set<string>>();
  const namesIn = (folder: string) =>
    listings.getOrInsertComputed(
      folder,
      () => new Set(Array.from(Deno.readDirSync(`${root}/${folder}`), ({ name }) => name)),
    );
  return (path) =>
    path.split("/").every((name, at, names) => namesIn(names.slice(0, at).join("/")).has(name));
}
