import { basename, dirname } from "node:path";
import { isAncestor } from "../../git/objects.ts";
import { filtersOff, openRepository } from "../../git/repository.ts";
import { listWorktrees } from "../../git/worktrees.ts";
import type { Workspace } from "./workspace.ts";

/** FlowDeck's worktrees that hold commits or edits which the main checkout lacks, by name. */
export async function liveWorktrees({ worktree, slug }: Workspace): Promise<string[]> {
  const repository = await openRepository(worktree);
  if (!repository?.head) return [];
  const [main, ...linked] = await listWorktrees(repository);
  const isFlowDecks = (name?: string) =>
    name?.startsWith(`fd-${slug}-`) || /^fd-.*-(wave|phase)-\d+$/.test(name ?? "");
  const names: string[] = [];
  for (const { path, branch, head } of linked) {
    const name = [branch, basename(path)].find(isFlowDecks) ??
      (basename(dirname(path)) === "fd-worktrees" ? branch ?? basename(path) : undefined);
    const checkout = name && head ? await openRepository(path) : undefined;
    if (!checkout) continue;
    const isMerged = await isAncestor(repository.git, [head!, main?.head ?? repository.head]);
    const status = ["status", "--porcelain", "--ignore-submodules=all"];
    if (
      !isMerged || await checkout.git.with({ config: filtersOff(checkout) }).text(status) !== ""
    ) names.push(name!);
  }
  return names.sort();
}
