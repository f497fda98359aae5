import { gitEnvironment } from "../git/environment.ts";
import { Git } from "../git/git.ts";
import { NULL_DEVICE, type ObjectFormat } from "../git/repository.ts";
import {
  exists,
  ifExists,
  isUnwritable,
  listNames,
  makePrivateFolder,
  readText,
  remove,
} from "../system/files.ts";
import { IS_WINDOWS } from "../system/home.ts";
import { isLocked, tryLock } from "../system/lock.ts";
import { FORMATS, type Pool } from "./pool.ts";
import { replaceFile } from "./replace_file.ts";
import type { Store } from "./store.ts";

/** Outranks any `.gitattributes`, so that files are read and written byte for byte. */
const NO_CONVERSION = "* -text -eol -filter -ident !working-tree-encoding !diff\n";

const CONFIG = {
  // Objects would be readable by everyone.
  "core.sharedRepository": "0600",
  // The pool syncs what it takes in.
  "core.fsync": "none",
  // Higher levels take several times as long for a few percent.
  "core.compression": "1",
  // Git would hold larger files in memory, several times over.
  "core.bigFileThreshold": "8m",
  // Git would map whole packs and cache 96 MiB of deltas.
  "core.packedGitWindowSize": "8m",
  "core.packedGitLimit": "32m",
  "core.deltaBaseCacheLimit": "16m",
  // The pool keeps only packs and their indexes.
  "pack.writeReverseIndex": "false",
  "core.fileMode": String(!IS_WINDOWS),
  // Deep paths fail on Windows without this.
  "core.longPaths": "true",
  // These two default to files in the user's home.
  "core.attributesFile": NULL_DEVICE,
  "core.excludesFile": NULL_DEVICE,
};

/** What a {@linkcode Scratch} works with. */
export interface ScratchOptions {
  /** The pools that its gits read. */
  pools: Pool[];
  signal?: AbortSignal | undefined;
  /** A folder to work in if neither the store nor the system's temporary folder has room. */
  lastResort?: string | undefined;
}

/** A private folder for one operation's files, and gits of our own that write only there. */
export class Scratch implements Disposable {
  readonly #cleanUp = new DisposableStack();
  readonly #gits = new Map<ObjectFormat, Git>();
  #made: string | undefined;
  #paths = 0;

  constructor(readonly store: Store, readonly options: ScratchOptions) {}

  /** An unused path that goes when the scratch folder does. */
  temporaryPath(): string {
    return `${this.folder}/${this.#paths++}`;
  }

  /** A new, empty folder for git objects. */
  objectFolder(): string {
    const folder = this.temporaryPath();
    makePrivateFolder(`${folder}/pack`);
    return folder;
  }

  /** A git that converts nothing, and reads the pools and the given object folders. It cannot write. */
  reader(format: ObjectFormat, objectFolders: readonly string[] = []): Git {
    // Asked at each run, since a pool or a transaction gets its folder only with its first object.
    const folders = () => folderList([...objectFolders, ...this.storedObjects(format)]);
    return this.#git(format).with({ env: { GIT_ALTERNATE_OBJECT_DIRECTORIES: folders } });
  }

  /** The folders that hold the saved objects. */
  storedObjects(format: ObjectFormat): string[] {
    return this.options.pools.map((pool) => pool.objects(format));
  }

  /** A git that sees no saved objects and writes its own to `objects`. */
  writer(format: ObjectFormat, objects: string = this.objectFolder()): Git {
    return this.#git(format).with({ env: { GIT_OBJECT_DIRECTORY: objects } });
  }

  /** The given git with a new, empty index. */
  withIndex(git: Git): Git {
    return git.with({ env: { GIT_INDEX_FILE: this.temporaryPath() } });
  }

  /** A writer at work in a folder, with a new, empty index. */
  inFolder(format: ObjectFormat, root: string): Git {
    return this.withIndex(this.writer(format).with({ cwd: root, env: { GIT_WORK_TREE: root } }));
  }

  [Symbol.dispose](): void {
    this.#cleanUp.dispose();
  }

  /** Made when it is first needed. */
  protected get folder(): string {
    if (this.#made) return this.#made;
    const mayLeave = Deno.permissions.querySync({ name: "write" }).state === "granted";
    const { lastResort } = this.options;
    const places = [
      () => this.#makeInStore(),
      ...mayLeave ? [() => this.#makeIn(undefined)] : [],
      ...mayLeave && lastResort ? [() => this.#makeIn(lastResort)] : [],
    ];
    const folder = firstWritable(places, (made) => {
      this.#cleanUp.defer(() => remove(made));
      // A full disk can still have room for a folder.
      if (mayLeave) Deno.writeTextFileSync(`${made}/probe`, "room");
    });
    return this.#made = folder;
  }

  /** In a folder, or the system's temporary one. Git overlooks what is named `.git`, in a worktree too. */
  #makeIn(dir: string | undefined): string {
    const outer = Deno.makeTempDirSync({ dir, prefix: ".specweave-" });
    this.#cleanUp.defer(() => remove(outer));
    makePrivateFolder(`${outer}/.git/scratch`);
    return `${outer}/.git/scratch`;
  }

  /** The lock comes first, so that a folder whose lock is free is always a dead process's. */
  #makeInStore(): string {
    const folder = this.store.path("tmp", crypto.randomUUID());
    makePrivateFolder(this.store.path("tmp"));
    const held = tryLock(`${folder}.lock`);
    this.#cleanUp.defer(() => remove(`${folder}.lock`));
    this.#cleanUp.use(held);
    makePrivateFolder(folder);
    return folder;
  }

  #git(format: ObjectFormat): Git {
    return this.#gits.getOrInsertComputed(format, () => {
      const places = [() => this.store.path("git", format), () => this.temporaryPath()];
      const gitDir = firstWritable(places, (folder) => ensureRepository(folder, format));
      const env = {
        ...gitEnvironment(),
        GIT_DIR: gitDir,
        GIT_CONFIG_GLOBAL: NULL_DEVICE,
        GIT_CONFIG_NOSYSTEM: "1",
      };
      return new Git({ cwd: `${gitDir}/refs`, env, config: CONFIG, signal: this.options.signal });
    });
  }
}

/** Removes the scratch folders of processes that were killed. */
export function sweepScratch(store: Store): void {
  for (const name of listNames(store.path("tmp"))) {
    const path = store.path("tmp", name);
    const made = () => ifExists(() => Deno.statSync(path).mtime?.getTime()) ?? Date.now();
    // A lock without its folder may be about to get one.
    const isDead = name.endsWith(".lock")
      ? Math.abs(Date.now() - made()) > 5000 && !isLocked(path)
      : !isLocked(`${path}.lock`);
    if (isDead) [path, `${path}.lock`].forEach(remove);
  }
}

/** Makes the empty repositories that reading needs, so that it still works once the disk is full. */
export function prepareReading(store: Store): void {
  for (const format of FORMATS) ensureRepository(store.path("git", format), format);
}

/** The environment that lets git read other object folders. */
export function alternates(folders: readonly string[]): Record<string, string> {
  return { GIT_ALTERNATE_OBJECT_DIRECTORIES: folderList(folders) };
}

function folderList(folders: readonly string[]): string {
  const quoted = folders.filter(exists).map((folder) => `"${folder.replace(/["\\]/g, "\\$&")}"`);
  return quoted.join(IS_WINDOWS ? ";" : ":");
}

function ensureRepository(gitDir: string, format: ObjectFormat): void {
  const files = {
    "HEAD": "ref: refs/heads/main\n",
    "config": `[core]\nrepositoryFormatVersion = 1\n[extensions]\nobjectFormat = ${format}\n`,
    "info/attributes": NO_CONVERSION,
  };
  for (const folder of ["refs", "info", "objects"].map((name) => `${gitDir}/${name}`)) {
    if (!exists(folder)) makePrivateFolder(folder);
  }
  for (const [name, text] of Object.entries(files)) {
    if (readText(`${gitDir}/${name}`) !== text) replaceFile(`${gitDir}/${name}`, text);
  }
}

/** The first of the places in which `use` finds room and permission. */
function firstWritable(places: (() => string)[], use: (folder: string) => void): string {
  let refusal;
  for (const place of places) {
    try {
      const folder = place();
      use(folder);
      return folder;
    } catch (error) {
      if (!isUnwritable(error)) throw error;
      refusal ??= error;
    }
  }
  throw refusal;
}
