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
