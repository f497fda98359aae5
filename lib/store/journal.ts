import { ifExists, listNames, makePrivateFolder, readText, remove } from "../system/files.ts";
import { asObject, parseJson } from "../system/json.ts";
import { lock, pollLock } from "../system/lock.ts";
import { sha256 } from "../system/sha256.ts";
import { replaceFile } from "./replace_file.ts";
import { StepLog } from "./step_log.ts";

/** The name under which a journal remembers its last save, and the `snapshot` that this relies on. */
export const SAVE_CACHE = "cache";

/** Whose history a journal is. */
export interface About {
  worktree: string;
  /** The name of the pool that holds its content. */
  pool: string;
  /** Tells the folder itself from another of its name, and survives a move. */
  folderId?: string | undefined;
  /** The main remote's address, by which a new clone finds the history. */
  remote?: string | undefined;
  /** Where the repository's objects were at the last save, and whether another worktree owns them. */
  commonDir?: string | undefined;
  isLinked?: boolean | undefined;
}

/** One worktree's steps, and what saves and reviews remember of it. */
export class Journal {
  readonly log: StepLog;
  /** `undefined` while the journal is being made, or if that file is damaged. */
  about: About | undefined;
  readonly worktree: string;

  constructor(readonly folder: string, worktree?: string) {
    this.log = new StepLog(`${folder}/steps`);
    const about = asObject(parseJson(readText(`${folder}/about.json`)));
    const isWhole = typeof about?.worktree === "string" && /^[0-9a-f]{16}$/.test(`${about.pool}`);
    this.about = isWhole ? about as unknown as About : undefined;
    this.worktree = worktree ?? this.about?.worktree ?? "";
  }

  /** Brings {@linkcode about} up to date. */
  describe(changes: Partial<About>): void {
    const { worktree } = this;
    const about = { ...this.about!, ...changes, worktree, folderId: folderIdOf(worktree) };
    if (JSON.stringify(about) === JSON.stringify(this.about)) return;
    replaceFile(`${this.folder}/about.json`, JSON.stringify(about), { durable: true });
    this.about = about;
  }

  /** Whether the folder that this is the history of now has another path. */
  hasMovedTo(worktree: string): boolean {
    const id = this.about?.folderId;
    return id !== undefined && id === folderIdOf(worktree) && id !== folderIdOf(this.worktree);
  }

  /** Waits for the turn to save this worktree, unless `until` says to give up first. */
  lockSaving(until: () => boolean): Promise<Disposable | undefined> {
    return pollLock(`${this.folder}/saving`, until);
  }

  /** Waits for the turn to review this worktree's steps. */
  lockReviewing(): Promise<Disposable> {
    return lock(`${this.folder}/reviewing`);
  }

  /** What {@linkcode remember} stored; `undefined` if it is missing or damaged. */
  async recall<T>(name: string): Promise<T | undefined> {
    const text = readText(this.memoryPath(name)) ?? "";
    const body = text.slice(65);
    if (body && text.startsWith(await sha256(body))) return JSON.parse(body);
  }

  /** Stores a value under a checksum. It is not synced, so it must be possible to do without it. */
  async remember(name: string, value: unknown): Promise<void> {
    const body = JSON.stringify(value);
    makePrivateFolder(this.memoryPath(""));
    replaceFile(this.memoryPath(name), [await sha256(body), "\n", body]);
  }

  /** Forgets all that is remembered under names that start with `prefix`. */
  forget(prefix: string): void {
    for (const name of this.remembered(prefix)) remove(this.memoryPath(name));
  }

  /** The names that start with `prefix`. */
  remembered(prefix: string): string[] {
    return listNames(this.memoryPath("")).filter((name) => name.startsWith(prefix));
  }

  /** Where something is remembered, for a file that git has to read. */
  memoryPath(name: string): string {
    return `${this.folder}/memory/${name}`;
  }
}

/** A new folder can get a deleted one's inode, but not its time of birth. */
function folderIdOf(folder: string): string | undefined {
  const { ino, birthtime } = ifExists(() => Deno.statSync(folder)) ?? {};
  if (ino && birthtime?.getTime()) return `${ino} ${birthtime.getTime()}`;
}
