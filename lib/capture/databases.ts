// An SQLite database is its file and the logs beside it. One without the other may not open.
import type { GitPath } from "../git/git_path.ts";

const LOG_ENDINGS = ["-wal", "-journal"];
const LOG = /-(wal|journal)$/;

/** Whether a path is named like a database's log. */
export function isDatabaseLog(path: GitPath): boolean {
  return LOG.test(path);
}

/** The paths that belong with a file if it is a database or its log, the database first. */
export function databaseOf(path: GitPath): GitPath[] {
  const main = path.replace(LOG, "");
  return [main, ...LOG_ENDINGS.map((ending) => main + ending)];
}

/** Some paths, and those `among` others that belong to the same databases. */
export function withDatabases(
  paths: GitPath[],
  { among }: { among: ReadonlyMap<GitPath, unknown> },
): Set<GitPath> {
  const all = new Set(paths);
  // Going by the logs, which are few, spares making three names for every file.
  for (const log of all.size > 0 ? among.keys().filter(isDatabaseLog) : []) {
    const database = databaseOf(log).filter((path) => among.has(path));
    if (database.some((path) => all.has(path))) { for (const path of database) all.add(path); }
  }
  return all;
}
