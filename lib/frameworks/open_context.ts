import type { Context } from "../history/worktree_history.ts";
import { openStore } from "../store/open_store.ts";
import { EXTENSIONS } from "./extensions.ts";

/** What a command in a folder works with: the store, and what the frameworks add. */
export async function openContext(
  { directory, signal }: Pick<Context, "directory" | "signal">,
): Promise<Context> {
  signal?.throwIfAborted();
  return { store: await openStore(), extensions: EXTENSIONS, directory, signal };
}
