// The files that git does not see: small ignored ones, and whatever a call is about to destroy.
import { byPath, type GitPath, pathsIn, toGitPath, within } from "../git/git_path.ts";
import { type FileEntry, locate, type PrivateFile, type Skip } from "../snapshot/snapshot.ts";
import { isAbsolutePath, relativeTo, withSlashes } from "../system/home.ts";
import { count } from "../system/text.ts";
import { formatSize } from "../system/units.ts";
import { databaseOf } from "./databases.ts";
import { isFile, isForbiddenName, NO_TIME } from "./file_reader.ts";
import type { Found } from "./inspect_files.ts";
import type { Job } from "./job.ts";
import { listFiles } from "./list_files.ts";
import { wasCrowded } from "./save_cache.ts";

/** An ignored folder with more files than this is data or output, not somebody's notes. */
const MOST_IN_FOLDER = 500;
const MOST_IGNORED = 2000;
/** A development database changes all the time, so one this large is read only now and then. */
const LARGE = { size: 2 ** 20, every: 5 * 60_000 };

type FoundFile = Extract<Found, { kind: "file" }>;

/** Collects one snapshot's private files. */
export class PrivateFiles {
  /** The worktrees that were found in targets. */
  readonly worktrees: string[] = [];
  readonly #held = new Map<GitPath, FileEntry>();
  readonly #skipped = new Map<GitPath, string>();

  constructor(private readonly job: Job) {}

  /** Reads the targets that need no word from git: those outside, and those to copy in any case. */
  async readCopies(): Promise<void> {
    const { targets = [], copied = [] } = this.job;
    await this.#readTargets([...targets.filter(isAbsolutePath), ...copied]);
  }

  /** Reads the targets among the ignored paths, and then the small ignored files. */
  async readIgnored(ignored: GitPath[], { isPartial }: { isPartial: boolean }): Promise<void> {
    const targets = this.job.targets?.filter((path) => !isAbsolutePath(path)) ?? [];
    const entries = ignored.map((path) => path.replace(/\/$/, ""));
    const unseen = isPartial || targets.length === 0
      ? targets
      : [...targets.filter(within(entries)), ...entries.filter(within(targets))];
    if (this.job.limits.ignored || isPartial) await this.#readTargets(unseen);
    if (this.job.limits.ignored) await this.#readSmall(ignored);
  }

  /** What has been read, and what was left out. */
  result(): { private: PrivateFile[]; skipped: Skip[] } {
    const files = Array.from(this.#held, ([path, file]) => ({ path, file })).sort(byPath);
    const skipped = Array.from(this.#skipped, ([path, reason]) => ({ path, reason }));
    return { private: files, skipped: skipped.filter(({ path }) => !this.#held.has(path)) };
  }

  async #readTargets(targets: GitPath[]): Promise<void> {
    const { root, limits, budget, deadline = Infinity } = this.job;
    const paths = new Set<GitPath>();
    for (const target of new Set(targets)) {
      if (isAbsolutePath(target) && !limits.outside) continue;
      const listing = listFiles(target, { root, most: limits.newFiles - paths.size, deadline });
      for (const path of listing.files) {
        for (
          const one of listing.isFolder ? [path] : databaseOf(path)
        ) paths.add(one);
      }
      this.worktrees.push(...listing.worktrees.map((path) => locate(root, path)));
      if (listing.isWhole) continue;
      const tooMany = `over the limit of ${count(limits.newFiles, "new file")} for one save`;
      this.#skipped.set(`${target}/`, performance.now() > deadline ? NO_TIME : tooMany);
    }
    await this.#read(await this.#smallestFirst(paths), (size) => budget.refuseFile(size));
  }

  async #readSmall(ignored: GitPath[]): Promise<void> {
    const { limits, files, budget } = this.job;
    const found = await this.#smallestFirst(this.#listIgnored(ignored));
    const byName = new Map(found);
    let room = limits.ignoredSize;
    const due = found.slice(0, MOST_IGNORED).filter(([path, file]) => {
      if (!this.#canWait(path, byName)) return true;
      room -= file.size;
      if (files.before(path)) this.#held.set(path, files.keep(path, file.stat!));
    });
    await this.#read(due, (size) => {
      const limit = (bytes: number, what: string) =>
        `ignored, and over the ${formatSize(bytes)} limit for ${what}`;
      if (size > limits.ignoredFileSize) return limit(limits.ignoredFileSize, "one such file");
      return (room -= size) < 0 ? limit(limits.ignoredSize, "those") : budget.refuseFile(size);
    });
  }

  /** Whether a file, or the database that it belongs to, is large and was saved lately. */
  #canWait(path: GitPath, found: Map<GitPath, FoundFile>): boolean {
    const { files } = this.job;
    const [main, ...logs] = databaseOf(path);
    const [before, now] = [files.before(main!), found.get(main!)];
    // One that has shrunk may have been reset, which is a loss to be seen at once.
    if (
      !before || !now || now.size < before.size ||
      Math.abs(Date.now() - before.readAt) > LARGE.every
    ) return false;
    const isWhole = logs.every((log) => found.has(log) || !files.before(log));
    return isWhole && [main!, ...logs].some((one) => (files.before(one)?.size ?? 0) > LARGE.size);
  }

  #listIgnored(ignored: GitPath[]): GitPath[] {
    const { root, next } = this.job;
    const { folders = [], files = [] } = Object.groupBy(
      ignored,
      (path) => path.endsWith("/") ? "folders" : "files",
    );
    const siblings = Map.groupBy(files, (path) => path.slice(0, path.lastIndexOf("/") + 1));
    const paths = [...siblings].flatMap(([folder, some]) =>
      folder && some.length > MOST_IN_FOLDER ? [] : some
    );
    for (const folder of folders.filter((folder) => !wasCrowded(folder, this.job))) {
      const listing = listFiles(folder.slice(0, -1), {
        root,
        most: MOST_IN_FOLDER,
        deadline: Infinity,
      });
      if (listing.isWhole) paths.push(...listing.files);
      else next.crowded[folder] = Date.now();
    }
    return paths;
  }

  /** Those of the paths that are files which the snapshot may hold, and does not yet. */
  async #smallestFirst(paths: Iterable<GitPath>): Promise<[GitPath, FoundFile][]> {
    const { files, budget } = this.job;
    const wanted = [...paths].filter((path) =>
      !(path in files.held) && !budget.isNeverSaved(path) && !isForbiddenName(path)
    );
    return [...await files.inspect(wanted)]
      .filter((one): one is [GitPath, FoundFile] =>
        one[1].kind === "file" && one[1].stat !== undefined
      )
      .sort((a, b) => a[1].size - b[1].size);
  }

  async #read(found: [GitPath, FoundFile][], refuse: (size: number) => string | undefined) {
    const fitting = new Map(found.filter(([path, { size }]) => {
      const reason = refuse(size);
      return !reason || void this.#skipped.set(path, reason);
    }));
    for (const [path, reading] of await this.job.files.read(fitting, "sha1")) {
      if (isFile(reading)) this.#held.set(path, reading);
      else if (reading !== "absent") this.#skipped.set(path, reading.reason);
    }
  }
}

/** A canonical path as a snapshot names it: from the top of the worktree, or absolute if outside. */
export function snapshotPath(root: string, path: string): GitPath | undefined {
  const inside = relativeTo(root, path);
  if (inside === undefined) return toGitPath(withSlashes(path));
  return inside === "" ? "" : pathsIn(root, [path])[0];
}
