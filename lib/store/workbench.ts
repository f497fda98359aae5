import { delimiter, dirname } from "node:path";
import { gitEnvironment } from "../git/environment.ts";
import { Git } from "../git/git.ts";
import { NULL_DEVICE, type ObjectFormat } from "../git/repository.ts";
import { exists, ifExists, makePrivateFolder, remove } from "../system/files.ts";
import { IS_WINDOWS } from "../system/home.ts";
import { lock, tryLock } from "../system/lock.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import {
  addToStoreSize,
  contentFiles,
  prepareStore,
  sizeOnDisk,
  storePath,
  sweepLeftovers,
} from "./store.ts";

/** Outranks any `.gitattributes`, so that files are read and written byte for byte. */
const NO_CONVERSION = "* -text -eol -filter -ident !working-tree-encoding !diff\n";

const CONFIG = {
  // Objects would be readable by everyone.
  "core.sharedRepository": "0600",
  // A receipt must never reach the disk before its content.
  "core.fsync": "loose-object,pack,pack-metadata",
  "core.fsyncMethod": "batch",
  // Higher levels take several times as long for a few percent.
  "core.compression": "1",
  // Larger files would go into packs, and the store finds blobs by file name. Windows reads 32 bits.
  "core.bigFileThreshold": "2047m",
  // Git would map whole packs and cache 96 MiB of deltas.
  "core.packedGitWindowSize": "8m",
  "core.packedGitLimit": "32m",
  "core.deltaBaseCacheLimit": "16m",
  "core.fileMode": String(!IS_WINDOWS),
  // Deep paths fail on Windows without this.
  "core.longPaths": "true",
  // These two default to files in the user's home.
  "core.attributesFile": NULL_DEVICE,
  "core.excludesFile": NULL_DEVICE,
};

/**
 * One operation's hold on the store: it keeps pruning out, and has a private folder where git
 * writes. Nothing enters the store before {@linkcode keep}, so a failure leaves nothing behind.
 */
export class Workbench implements Disposable {
  readonly #folder = storePath("tmp", crypto.randomUUID());
  readonly #gits = new Map<ObjectFormat, Git>();
  #paths = 0;

  private constructor(private readonly hold: Disposable) {
    makePrivateFolder(this.#folder);
  }

  /** Waits for any prune to end, after sweeping up if nobody else is at work. */
  static async open(): Promise<Workbench> {
    await prepareStore();
    {
      using alone = tryLock(storePath("lock"));
      if (alone) sweepLeftovers();
    }
    using stack = new DisposableStack();
    const bench = new Workbench(stack.use(await lock(storePath("lock"), { shared: true })));
    stack.move();
    return bench;
  }

  /** An unused path that goes when the workbench does. */
  temporaryPath(): string {
    return `${this.#folder}/${this.#paths++}`;
  }

  /** Where a new file of the store waits for {@linkcode keep}. */
  pendingPath(file: string): string {
    return `${this.#folder}/${file}`;
  }

  /** Whether a file of the store is there already, or waiting. */
  holds(file: string): boolean {
    return exists(this.pendingPath(file)) || exists(storePath(file));
  }

  /**
   * A git of our own that converts nothing. It does not see any project's objects: it would skip
   * writing those, and the project's `gc` could then take them away.
   */
  writer(format: ObjectFormat): Git {
    return this.#gits.getOrInsertComputed(format, () => this.#makeRepository(format));
  }

  /** The same git for reading: it also sees saved commits and the given object folders. */
  reader(format: ObjectFormat, objectFolders: string[]): Git {
    const folders = [storePath("blobs", format), storePath("commits", format), ...objectFolders];
    return this.writer(format).with({ env: alternates(folders) });
  }

  /** The given git with a new, empty index. */
  withIndex(git: Git): Git {
    return git.with({ env: { GIT_INDEX_FILE: this.temporaryPath() } });
  }

  /** The writer at work in a folder, with a new, empty index. */
  inFolder(format: ObjectFormat, root: string): Git {
    return this.withIndex(this.writer(format).with({ cwd: root, env: { GIT_WORK_TREE: root } }));
  }

  /** Moves a snapshot's new content into the store, and fails if any of it is nowhere. */
  keep(snapshot: Snapshot): void {
    let added = 0;
    const folders = new Set<string>();
    for (const file of new Set(contentFiles(snapshot))) {
      const info = ifExists(() => Deno.statSync(this.pendingPath(file)));
      if (!info) {
        Deno.statSync(storePath(file));
        continue;
      }
      const folder = dirname(storePath(file));
      if (!folders.has(folder)) makePrivateFolder(folder);
      folders.add(folder);
      Deno.renameSync(this.pendingPath(file), storePath(file));
      added += sizeOnDisk(info);
    }
    if (added > 0) addToStoreSize(added);
  }

  [Symbol.dispose](): void {
    using _released = this.hold;
    remove(this.#folder);
  }

  #makeRepository(format: ObjectFormat): Git {
    const gitDir = this.pendingPath(`${format}.git`);
    const objects = this.pendingPath(`blobs/${format}`);
    const stored = storePath("blobs", format);
    for (const folder of [`${gitDir}/refs`, `${gitDir}/info`, `${objects}/pack`, stored]) {
      makePrivateFolder(folder);
    }
    const files = {
      "HEAD": "ref: refs/heads/main\n",
      "config": `[core]\nrepositoryFormatVersion = 1\n[extensions]\nobjectFormat = ${format}\n`,
      "info/attributes": NO_CONVERSION,
    };
    for (const [name, text] of Object.entries(files)) {
      Deno.writeTextFileSync(`${gitDir}/${name}`, text, { mode: 0o600 });
    }
    const env = {
      ...gitEnvironment(),
      ...alternates([stored]),
      GIT_DIR: gitDir,
      GIT_OBJECT_DIRECTORY: objects,
      GIT_CONFIG_GLOBAL: NULL_DEVICE,
      GIT_CONFIG_NOSYSTEM: "1",
    };
    return new Git({ cwd: `${gitDir}/refs`, env, config: CONFIG });
  }
}

/** The environment that lets git read other object folders. */
export function alternates(folders: string[]): Record<string, string> {
  const quoted = folders.filter(exists).map((folder) => `"${folder.replace(/["\\]/g, "\\$&")}"`);
  return { GIT_ALTERNATE_OBJECT_DIRECTORIES: quoted.join(delimiter) };
}
