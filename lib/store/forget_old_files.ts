import { exists, ifExists, listNames, remove } from "../system/files.ts";
import { sessionsPath } from "./sessions.ts";
import { dropReceipts } from "./receipt_files.ts";
import type { Store } from "./store.ts";

/** Removes what lies around the history and has not been touched since `cutoff`. Hold the upkeep lock. */
export function forgetOldFiles(store: Store, cutoff: number): void {
  const isOld = (path: string) =>
    (ifExists(() => Deno.statSync(path).mtime?.getTime()) ?? Infinity) < cutoff;
  const inside = (folder: string) => listNames(folder).map((name) => `${folder}/${name}`);
  dropReceipts(({ docPath }) => isOld(docPath));
  const folders = [sessionsPath(), ...store.pools().map(({ damagedFolder }) => damagedFolder)];
  folders.flatMap(inside).filter(isOld).forEach(remove);
  for (const journal of store.journals()) {
    if (!exists(journal.worktree)) journal.forget("index-");
    const oldest = parseInt(journal.log.segments()[0] ?? "0");
    for (const name of journal.remembered("loss-")) {
      if (parseInt(name.slice("loss-".length)) < oldest) journal.forget(name);
    }
    // What a killed process was about to rename into place.
    const leftovers = [
      journal.folder,
      ...inside(journal.folder).filter((path) => /\/(steps|memory)$/.test(path)),
    ].flatMap(inside);
    for (const path of leftovers.filter((path) => path.endsWith(".tmp"))) {
      if (
        Date.now() - (ifExists(() => Deno.statSync(path).mtime?.getTime()) ?? Infinity) > 60_000
      ) remove(path);
    }
  }
}
