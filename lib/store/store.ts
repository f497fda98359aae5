// docs/store.md describes the layout.
import { findWorktree, mainWorktreeOf } from "../git/find_worktree.ts";
import { Failure } from "../system/failure.ts";
import {
  canWriteIn,
  exists,
  ifExists,
  isUnwritable,
  listNames,
  makePrivateFolder,
  readText,
  remove,
  rename,
  walkFiles,
} from "../system/files.ts";
import { parentOf, statePath } from "../system/home.ts";
import { lock, pollLock, tryLock } from "../system/lock.ts";
import { sha256 } from "../system/sha256.ts";
import { Journal } from "./journal.ts";
import { Pool } from "./pool.ts";
import { replaceFile } from "./replace_file.ts";

const VERSION = 2;
const BLOCK = 4096;

/** All saved history. It owns the paths, the locks and the format's version. */
export class Store {
  private constructor(private readonly folder: string) {}

  /** Opens the store without making it, and refuses one that a later version wrote. */
  static open(): Store {
    const store = new Store(statePath("store"));
    const version = store.#version();
    if (version > VERSION) {
      throw new Failure(`Cannot use the checkpoint store: its format is version ${version}`, {
        hint: "Install a newer specweave",
      });
    }
    return store;
  }

  /** A path in the store, for the other files of this folder. */
  path(...names: string[]): string {
    return [this.folder, ...names].join("/");
  }

  /** Makes the store ready for writing. A program for format 1 refuses it from now on. */
  prepare(): void {
    if (this.#version() === VERSION) return;
    makePrivateFolder(this.folder);
    this.noteTime("thinned");
    replaceFile(this.path("version"), `${VERSION}\n`);
  }

  /** Whether checkpoints in format 1 are still waiting to be taken over. */
  get needsMigration(): boolean {
    return ["order", "blobs"].some((name) => exists(this.path(name)));
  }

  /** False in a sandbox that keeps the home folder read-only, and on a full disk. */
  get isWritable(): boolean {
    const folder = [this.folder, statePath()].find(exists);
    if (!folder) return canWriteIn(parentOf(statePath()));
    // A full disk still takes an empty file.
    const probe = `${folder}/${crypto.randomUUID()}.tmp`;
    try {
      Deno.writeTextFileSync(probe, "room", { mode: 0o600 });
      return true;
    } catch (error) {
      if (!isUnwritable(error)) throw error;
      return false;
    } finally {
      if (exists(probe)) remove(probe);
    }
  }

  /** A worktree's history, if it has any. One that was moved takes its history along. */
  async find(worktree: string): Promise<Journal | undefined> {
    const folder = await this.#journalFolder(worktree);
    if (exists(folder)) return new Journal(folder, worktree);
    const moved = this.journals().find((journal) => journal.hasMovedTo(worktree));
    if (!moved) return;
    try {
      ifExists(() => rename(moved.folder, folder));
    } catch (error) {
      if (!isUnwritable(error)) throw error;
      return new Journal(moved.folder, worktree);
    }
    const journal = new Journal(folder, worktree);
    journal.describe({});
    return journal;
  }

  /** A worktree's history, begun if need be. The worktrees of a repository share a pool. */
  async journal(worktree: string): Promise<Journal> {
    this.prepare();
    const journal = await this.find(worktree) ??
      new Journal(await this.#journalFolder(worktree), worktree);
    if (journal.about) return journal;
    makePrivateFolder(`${journal.folder}/steps`);
    journal.describe({ pool: await this.poolNameFor(worktree) });
    return journal;
  }

  /** The history of every worktree. */
  journals(): Journal[] {
    return listNames(this.path("worktrees")).map((name) =>
      new Journal(this.path("worktrees", name))
    );
  }

  /** The name of the pool that a worktree's content is in, or would be. */
  async poolNameFor(worktree: string): Promise<string> {
    const main = findWorktree(worktree) === worktree ? mainWorktreeOf(worktree) : worktree;
    for (const candidate of new Set([worktree, main])) {
      const known = (await this.find(candidate))?.about?.pool;
      if (known) return known;
    }
    return (await sha256(main)).slice(0, 16);
  }

  /** The pool of that name. */
  pool(name: string): Pool {
    return new Pool(this.path("pools", name), name);
  }

  /** Every pool. */
  pools(): Pool[] {
    return listNames(this.path("pools")).map((name) => this.pool(name));
  }

  /** Removes a pool if no worktree uses it, and says whether it did. */
  async removeIfUnused(pool: Pool): Promise<boolean> {
    const isUnused = () => this.journals().every(({ about }) => about && about.pool !== pool.name);
    if (!isUnused()) return false;
    using _alone = await this.exclude();
    if (isUnused()) remove(pool.folder);
    return !exists(pool.folder);
  }

  /** Keeps anything from being dropped until the result is disposed of. */
  async share(): Promise<Disposable | undefined> {
    // Opened for reading, so that it works where the store cannot be written.
    const file = ifExists(() => Deno.openSync(this.path("lock")));
    if (!file) {
      return exists(this.folder) ? await lock(this.path("lock"), { shared: true }) : undefined;
    }
    if (!file.tryLockSync(false)) await file.lock(false);
    return file;
  }

  /** Waits for a moment without saves or readers, and never holds one up meanwhile. Be brief. */
  async exclude(patience = 60_000): Promise<Disposable> {
    const end = performance.now() + patience;
    const alone = await pollLock(this.path("lock"), () => performance.now() > end);
    if (alone) return alone;
    throw new Failure("Cannot tidy the checkpoint store: it is in use", {
      hint: "Try again later",
    });
  }

  /** Waits for the right to compact, drop or migrate, which one process has at a time. */
  lockUpkeep(): Promise<Disposable> {
    return lock(this.path("upkeep"));
  }

  /** The same right, if nobody else has it. */
  tryLockUpkeep(): Disposable | undefined {
    return tryLock(this.path("upkeep"));
  }

  /** The space that the store and the receipts take, without the work of saves under way. */
  size(): number {
    const folders = [this.path("pools"), this.path("worktrees"), statePath("checkpoints")];
    return folders.values().flatMap((folder) => walkFiles(folder))
      .reduce((total, [, { size }]) => total + Math.ceil(size / BLOCK) * BLOCK, 0);
  }

  /** When something last happened, such as a tool's save or the daily thinning. */
  lastTime(what: string): string | undefined {
    const time = readText(this.path("times", what));
    if (time && !Number.isNaN(Date.parse(time))) return time;
  }

  /** Notes a time for {@linkcode lastTime}. */
  noteTime(what: string, time: string = new Date().toISOString()): void {
    makePrivateFolder(this.path("times"));
    replaceFile(this.path("times", what), time);
  }

  /** An empty or garbled file counts as none, and is written again. */
  #version(): number {
    return Number(readText(this.path("version"))) || 0;
  }

  async #journalFolder(worktree: string): Promise<string> {
    return this.path("worktrees", (await sha256(worktree)).slice(0, 16));
  }
}
