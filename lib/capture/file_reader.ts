import { type GitPath, nativePath } from "../git/git_path.ts";
import { EMPTY_TREE, NULL_OID, SYMLINK } from "../git/objects.ts";
import { ShortContent } from "../git/pack_writer.ts";
import { readFiles } from "../git/read_files.ts";
import type { ObjectFormat } from "../git/repository.ts";
import { type FileEntry, locate } from "../snapshot/snapshot.ts";
import type { Transaction } from "../store/transaction.ts";
import { encode, readChunks } from "../system/bytes.ts";
import { expectDigests } from "../system/digest.ts";
import { noteSpentWork } from "../system/garbage.ts";
import { IS_WINDOWS, isAbsolutePath, withSlashes } from "../system/home.ts";
import { isInUse } from "../system/in_use.ts";
import { currentStamp } from "../system/stamp.ts";
import { withDatabases } from "./databases.ts";
import { type FileStat, type Found, inspect, inspectFiles } from "./inspect_files.ts";
import { type Ahead, isUnchanged, lookAhead } from "./look_ahead.ts";
import type { CachedFile } from "./save_cache.ts";
import { storeThroughGit } from "./through_git.ts";

/** A file's content, or why there is none. */
export type Reading = FileEntry | "absent" | { reason: string };

/** The reason for a file that a save had no time for. */
export const NO_TIME = "there was no time to read it";

const ATTEMPTS = 4;
const AT_ONCE = 32;
/** A file under this size is read in one piece. */
const SMALL = 2 ** 18;
/** Starting a git to read so many small files pays off. */
const MANY = 100;
const RESTLESS = { reason: "it kept changing while it was read" };
const UNREADABLE = { reason: "cannot be read" };

/** Stores files, and reads only those whose stamp has changed since the last save. */
export class FileReader {
  /** The cache for the next save: every file that this one holds. */
  readonly held: Record<GitPath, CachedFile> = Object.create(null);
  /** Whether any content had to be read. */
  hasRead = false;
  readonly #previous: Record<GitPath, CachedFile>;
  #ahead: Ahead | undefined;

  constructor(
    private readonly root: string,
    private readonly options: {
      transaction: Transaction;
      previous: Record<GitPath, CachedFile>;
      deadline: number;
      mayGitHang: boolean;
    },
  ) {
    // A file can be named `constructor`.
    this.#previous = Object.setPrototypeOf(options.previous, null);
  }

  /** Looks at the last save's files, and at some that were just edited. Do it while git is running. */
  lookAhead(edited: readonly GitPath[]): void {
    this.#ahead ??= lookAhead(this.#previous, { root: this.root, edited });
  }

  /** Lets go of what looking ahead found, which is out of date once the capture is over. */
  forgetAhead(): void {
    this.#ahead?.found.clear();
  }

  /** Whether looking ahead found every file of the last save unchanged. */
  get areAsBefore(): boolean {
    return this.#ahead?.areAsBefore ?? false;
  }

  /** What is at each path that exists. */
  inspect(paths: Iterable<GitPath>, { exactly = false } = {}): Promise<Map<GitPath, Found>> {
    const { root, options: { transaction } } = this;
    return inspectFiles(paths, { root, scratch: transaction, exactly, known: this.#ahead?.found });
  }

  /** How the last save found a file. */
  before(path: GitPath): { size: number; readAt: number } | undefined {
    const cached = this.#previous[path];
    return cached && { size: parseInt(cached[0]), readAt: cached[2] };
  }

  /** Holds a file as the last save read it, although it may have changed since. */
  keep(path: GitPath, stat: FileStat): FileEntry {
    const [, oid] = this.held[path] = this.#previous[path]!;
    this.options.transaction.stored.add(oid);
    return entryOf(oid, stat);
  }

  /**
   * Stores files as they all were at one moment: whatever changes meanwhile is read again, a
   * database together with its logs. One that will not hold still is given up.
   */
  async read(files: Map<GitPath, Found>, format: ObjectFormat): Promise<Map<GitPath, Reading>> {
    const readings = new Map<GitPath, Reading>();
    let waiting = files;
    for (let attempt = 1; waiting.size > 0; attempt++) {
      const fresh = new Map<GitPath, Found>();
      for (const [path, found] of waiting) {
        const cached = this.#fromCache(path, { found, format });
        if (cached) readings.set(path, cached);
        else fresh.set(path, found);
      }
      noteSpentWork(fresh.size, "inHaste");
      await this.#storeAll(fresh, { format, readings });
      noteSpentWork(fresh.size, "inHaste");
      waiting = this.#changedSince([...fresh.keys()], readings);
      if (attempt < ATTEMPTS) continue;
      for (const path of waiting.keys()) readings.set(path, RESTLESS);
      break;
    }
    for (const [path, reading] of readings) if (!isFile(reading)) delete this.held[path];
    return await this.#readThroughGit(readings, format);
  }

  #fromCache(path: GitPath, { found, format }: { found: Found; format: ObjectFormat }) {
    if (found.kind !== "file" || !isUnchanged(found, this.#previous[path])) return;
    if (this.#previous[path]![1].length === NULL_OID[format].length) {
      return this.keep(path, found.stat!);
    }
  }

  /** Small files go in groups, since waiting for one hash takes longer than making it. */
  async #storeAll(
    files: Map<GitPath, Found>,
    { format, readings }: { format: ObjectFormat; readings: Map<GitPath, Reading> },
  ): Promise<void> {
    const sizeOf = (found: Found) => found.kind === "file" ? found.size : 0;
    const size = files.values().reduce((total, found) => total + sizeOf(found), 0);
    // The pack is hashed too.
    expectDigests({ count: files.size, size: 2 * size });
    const done = await this.#storeThroughArchive(files, { format, readings });
    let group: Promise<unknown>[] = [];
    for (const [path, found] of files) {
      if (done.has(path)) continue;
      group.push(this.#store(path, { found, format }).then((one) => readings.set(path, one)));
      if (group.length < AT_ONCE && sizeOf(found) < SMALL) continue;
      await Promise.all(group);
      group = [];
    }
    await Promise.all(group);
  }

  /** Has git read the small files, if they are many. Gives those that it got to. */
  async #storeThroughArchive(
    all: Map<GitPath, Found>,
    { format, readings }: { format: ObjectFormat; readings: Map<GitPath, Reading> },
  ): Promise<Set<GitPath>> {
    const { transaction, deadline, mayGitHang } = this.options;
    const done = new Set<GitPath>();
    const files = [];
    for (const [path, found] of all) {
      if (found.kind !== "file" || !found.stat || found.stat.isLink || found.size >= SMALL) {
        continue;
      }
      files.push({ path, stat: found.stat, place: locate(this.root, path), size: found.size });
    }
    if (mayGitHang || files.length < MANY) return done;
    const readAt = this.#beginReading();
    const emptyTree = EMPTY_TREE[format];
    for await (const batch of readFiles(transaction.reader(format), { files, emptyTree })) {
      if (performance.now() > deadline) break;
      const oids = await transaction.addBlobs(format, batch.map(([, bytes]) => bytes));
      batch.forEach(([{ path, stat }], at) => {
        readings.set(path, this.#hold(path, { oid: oids[at]!, stat, readAt }));
        done.add(path);
      });
    }
    return done;
  }

  /** Gives the time. A file that was only touched or moved is not stored again. */
  #beginReading(): number {
    if (!this.hasRead) {
      for (const [, oid] of Object.values(this.#previous)) this.options.transaction.stored.add(oid);
    }
    this.hasRead = true;
    return Date.now();
  }

  #hold(
    path: GitPath,
    { oid, stat, readAt }: { oid: string; stat: FileStat; readAt: number },
  ): FileEntry {
    this.held[path] = [stat.stamp, oid, readAt, stat.isSettled];
    return entryOf(oid, stat);
  }

  async #store(
    path: GitPath,
    { found, format }: { found: Found; format: ObjectFormat },
  ): Promise<Reading> {
    if (found.kind === "folder") return "absent";
    if (found.kind !== "file") {
      return found.kind === "special" ? { reason: "not a regular file" } : UNREADABLE;
    }
    const { transaction, deadline } = this.options;
    const { stat, size } = found;
    if (!stat) return NEEDS_GIT;
    if (performance.now() > deadline) return { reason: NO_TIME };
    const [place, readAt] = [locate(this.root, path), this.#beginReading()];
    try {
      let oid;
      if (stat.isLink) {
        const target = Deno.readLinkSync(place);
        if (target.includes("\uFFFD")) return NEEDS_GIT;
        oid = await transaction.addBytes(format, encode(withSlashes(target)));
      } else if (size < SMALL) {
        oid = await transaction.addBytes(format, Deno.readFileSync(place));
      } else {
        using file = Deno.openSync(place);
        oid = await transaction.add(format, { type: "blob", size, chunks: readChunks(file, size) });
      }
      return this.#hold(path, { oid, stat, readAt });
    } catch (error) {
      if (error instanceof Deno.errors.PermissionDenied || isInUse(error)) return UNREADABLE;
      const now = inspect(place);
      const hasChanged = now?.kind !== "file" || now.stat!.stamp !== stat.stamp;
      if (
        !hasChanged && !(error instanceof ShortContent || error instanceof Deno.errors.NotFound)
      ) throw error;
      return RESTLESS;
    }
  }

  /** Those of the files just read that have to be read again, as they are now. */
  #changedSince(fresh: GitPath[], readings: Map<GitPath, Reading>): Map<GitPath, Found> {
    const isStale = (path: GitPath) =>
      readings.get(path) === RESTLESS ||
      (isFile(readings.get(path)) && currentStamp(locate(this.root, path)) !== this.held[path]![0]);
    const withLogs = (paths: GitPath[]) => withDatabases(paths, { among: readings });
    const again = new Map<GitPath, Found>();
    for (const path of withLogs([...withLogs(fresh)].filter(isStale))) {
      const found = inspect(locate(this.root, path));
      if (found) again.set(path, found);
      else readings.set(path, "absent");
    }
    return again;
  }

  async #readThroughGit(readings: Map<GitPath, Reading>, format: ObjectFormat) {
    const paths = readings.keys().filter((path) =>
      readings.get(path) === NEEDS_GIT && !isAbsolutePath(path)
    ).toArray();
    if (paths.length === 0) return readings;
    const stored = await storeThroughGit(paths, { ...this.options, root: this.root, format });
    for (const path of paths) readings.set(path, stored.get(path) ?? "absent");
    return readings;
  }
}

const NEEDS_GIT = { reason: "its name or its link is not UTF-8" };

/** Whether a reading is a file's content. */
export function isFile(reading: Reading | undefined): reading is FileEntry {
  return typeof reading === "object" && "oid" in reading;
}

/** Whether git would refuse to write a file of this name back. */
export function isForbiddenName(path: GitPath): boolean {
  return /(^|[/\\])(\.git|git~1)[. ]*([:/\\]|$)/i.test(nativePath(path) ?? path);
}

function entryOf(oid: string, { isLink, mode }: FileStat): FileEntry {
  if (isLink) return { mode: SYMLINK, oid };
  if (IS_WINDOWS) return { mode: "100644", oid };
  return { mode: mode & 0o100 ? "100755" : "100644", oid, permissions: mode & 0o777 };
}
