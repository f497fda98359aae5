import { exists, ifExists, listNames, remove } from "../system/files.ts";
import { sessionsPath } from "./sessions.ts";
import { dropReceipts } from "./receipt_files.ts";
import type { Store } from "./store.ts";

/** Removes what lies around the history and has not been touched since `cutoff`. Hold the upkeep lock. */
export function forgetOldFiles(store: Store, cutoff: number): void {
  const isOld = (path: string) => isOlder(path, cutoff);
  dropReceipts(({ docPath }) => isOld(docPath));
  const folders = [sessionsPath(), ...store.pools().map(({ damagedFolder }) => damagedFolder)];
  folders.flatMap(inside).filter(isOld).forEach(remove);
  for (const journal of store.journals()) {
    if (journal.about && !exists(journal.worktree)) journal.forget("index-");
    const oldest = parseInt(journal.log.segments()[0] ?? "0");
    for (const name of journal.remembered("loss-")) {
      if (parseInt(name.slice("loss-".length)) < oldest) journal.forget(name);
    }
  }
  temporaryFiles(store).filter((path) => isOlder(path, Date.now() - 60_000)).forEach(remove);
}

/** Removes the copies that nothing can look into, since they may hold content that has to go. */
export async function forgetLeftovers(store: Store): Promise<void> {
  remove(store.path("unmigrated"));
  using _alone = await store.exclude();
  temporaryFiles(store).filter((path) => /\/(steps|memory)\/[^/]+$/.test(path)).forEach(remove);
}

/** What a process is about to rename into place, or was when it was killed. */
function temporaryFiles(store: Store): string[] {
  const journals = store.journals()
    .flatMap(({ folder }) => [folder, `${folder}/steps`, `${folder}/memory`]);
  const pools = store.pools().map(({ folder }) => folder);
  return [store.path(), store.path("times"), ...pools, ...journals].flatMap(inside)
    .filter((path) => path.endsWith(".tmp"));
}

function inside(folder: string): string[] {
  return listNames(folder).map((name) => `${folder}/${name}`);
}

function isOlder(path: string, time: number): boolean {
  return (ifExists(() => Deno.statSync(path).mtime?.getTime()) ?? Infinity) < time;
}
