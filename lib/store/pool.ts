import type { ObjectFormat } from "../git/repository.ts";
import {
  ifExists,
  listNames,
  makePrivateFolder,
  readText,
  remove,
  rename,
} from "../system/files.ts";
import { replaceFile } from "./replace_file.ts";

/** A pack and its index. */
export interface Pack {
  format: ObjectFormat;
  /** The path of both, without the ending. */
  stem: string;
  /** A save wrote it, so nothing in it is compressed yet. */
  isNew: boolean;
  size: number;
  /** When it was written, in milliseconds. */
  time: number;
}

export const FORMATS: readonly ObjectFormat[] = ["sha1", "sha256"];
/** Git sees a pack once its index is there. */
const ENDINGS = [".pack", ".idx"];
const EPOCH = "epoch";

/**
 * The content that a repository's worktrees have saved, as git packs. An inventory has a line for
 * each file as it was written, and later lines overrule earlier ones.
 */
export class Pool {
  constructor(readonly folder: string, readonly name: string) {}

  /** A folder that git can read objects from. */
  objects(format: ObjectFormat): string {
    return `${this.folder}/${format}`;
  }

  /** Every pack. */
  packs(): Pack[] {
    return FORMATS.flatMap((format) => packsIn(this.objects(format), format));
  }

  /**
   * A token that stays the same for as long as all that was stored is still there; `undefined` if
   * some of it may not be. A save that sees another token than the last did stores all again.
   */
  epoch(): string | undefined {
    const inventory = this.#inventory();
    const isIntact = inventory.entries()
      .every(([file, stamp]) => file === EPOCH || stamp === this.#stamp(file));
    if (isIntact) return inventory.get(EPOCH);
  }

  /** Starts a new epoch. Unless the pool is empty, a worker will check its packs. */
  distrust(): string {
    const epoch = crypto.randomUUID();
    makePrivateFolder(this.folder);
    const files = [...this.#inventory().keys()].filter((file) => file !== EPOCH);
    if (files.length > 0) this.isSuspect = true;
    this.#record(files, `\n${EPOCH} ${epoch}`);
    return epoch;
  }

  /** Whether damage has been seen and not yet repaired. */
  get isSuspect(): boolean {
    return readText(`${this.folder}/suspect`) !== undefined;
  }

  set isSuspect(value: boolean) {
    if (value) replaceFile(`${this.folder}/suspect`, "");
    else remove(`${this.folder}/suspect`);
  }

  /** The packs that were stored, as far as the inventory says, and have since lost their index. */
  packsWithoutIndex(): Pick<Pack, "format" | "stem">[] {
    return [...this.#inventory().keys()]
      .filter((file) => file.endsWith(".pack") && this.#stamp(file) !== "gone")
      .filter((file) => this.#stamp(file.replace(/pack$/, "idx")) === "gone")
      .map((file) => ({
        format: file.split("/")[0] as ObjectFormat,
        stem: `${this.folder}/${file.slice(0, -".pack".length)}`,
      }));
  }

  /** Moves finished packs in at once. They are on disk when `synced` is. */
  admit(packs: readonly Pack[]): { synced: Promise<unknown> } {
    const files = packs.flatMap(({ format, stem }) => {
      makePrivateFolder(`${this.objects(format)}/pack`);
      return ENDINGS.map((ending) => {
        const file = `${format}/pack/${nameOf(stem)}${ending}`;
        // Git makes its packs read-only, and Windows syncs only what is open for writing.
        Deno.chmodSync(stem + ending, 0o600);
        rename(stem + ending, `${this.folder}/${file}`);
        return file;
      });
    });
    if (files.length > 0) this.#record(files);
    const sync = async (name: string) => {
      using file = Deno.openSync(`${this.folder}/${name}`, { write: true });
      await file.syncData();
    };
    return { synced: Promise.all(files.map(sync)) };
  }

  /** Deletes packs whose content is elsewhere or unwanted. Hold the store's exclusive lock. */
  discard(packs: readonly Pack[]): void {
    const inventory = this.#inventory();
    // A pack that Windows will not let go keeps its index, so that the next sweep finds it again.
    const files = packs.flatMap(({ stem }) => ENDINGS.map((ending) => stem + ending));
    for (const file of files) inventory.delete(file.slice(this.folder.length + 1));
    const lines = [...inventory].filter(([, stamp]) => stamp !== "gone");
    replaceFile(`${this.folder}/inventory`, lines.map((line) => `\n${line.join(" ")}`).join(""));
    files.forEach(remove);
  }

  /** Takes a damaged pack out of git's sight, and keeps it for whoever can do more with it. */
  setAside({ stem }: Pick<Pack, "stem">): void {
    makePrivateFolder(this.damagedFolder);
    remove(`${stem}.idx`);
    ifExists(() => rename(`${stem}.pack`, `${this.damagedFolder}/${nameOf(stem)}.pack`));
  }

  /** Where damaged packs are kept. */
  get damagedFolder(): string {
    return `${this.folder}/damaged`;
  }

  #inventory(): Map<string, string> {
    const lines = readText(`${this.folder}/inventory`)?.matchAll(/^(\S+) (\S+)$/gm) ?? [];
    return new Map(Array.from(lines, ([, file, stamp]) => [file!, stamp!]));
  }

  /** One short append is atomic, so saves need no lock for it. */
  #record(files: string[], more = ""): void {
    const lines = files.map((file) => `\n${file} ${this.#stamp(file)}`).join("") + more;
    Deno.writeTextFileSync(`${this.folder}/inventory`, lines, { append: true, mode: 0o600 });
  }

  #stamp(file: string): string {
    const info = ifExists(() => Deno.statSync(`${this.folder}/${file}`));
    return info ? `${info.size}@${info.mtime?.getTime()}` : "gone";
  }
}

/** The finished packs in a folder of git objects. */
export function packsIn(objects: string, format: ObjectFormat): Pack[] {
  return listNames(`${objects}/pack`).filter((name) => name.endsWith(".idx")).flatMap((name) => {
    const stem = `${objects}/pack/${name.slice(0, -".idx".length)}`;
    const info = ifExists(() => Deno.statSync(`${stem}.pack`));
    if (!info) return [];
    const time = info.mtime?.getTime() ?? 0;
    return [{ format, stem, isNew: name.startsWith("new-"), size: info.size, time }];
  });
}

function nameOf(stem: string): string {
  return stem.slice(stem.lastIndexOf("/") + 1);
}
