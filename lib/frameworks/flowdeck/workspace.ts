import { basename } from "node:path";
import { worktreeOf } from "../../git/find_worktree.ts";
import { Failure } from "../../system/failure.ts";
import { exists, ifExists, isFolder, listNames } from "../../system/files.ts";
import { homeDir, isInside, tildePath, upwardsFrom } from "../../system/home.ts";

/** A project's planning folder, which need not exist. */
export interface Workspace {
  slug: string;
  folder: string;
  statePath: string;
  checkpointPath: string;
  worktree: string;
}

const NOT_TOPICS = ["phases", "logs", "cache"];

/** The workspace of the nearest folder, up to the worktree's root, that has one; else the root's. */
export function findWorkspace(directory: string): Workspace {
  const worktree = worktreeOf(directory);
  const named = (path: string): Workspace => {
    const slug = basename(path) || "root";
    const folder = `${homeDir()}/.fd-plan/${slug}`;
    return {
      slug,
      folder,
      statePath: `${folder}/STATE.md`,
      checkpointPath: `${folder}/checkpoint.json`,
      worktree,
    };
  };
  return upwardsFrom(Deno.realPathSync(directory)).filter((path) => isInside(path, worktree))
    .map(named).find(isStarted) ?? named(worktree);
}

/** FlowDeck's idle hook makes folders for projects that have no plan, so the folder proves nothing. */
export function isStarted({ statePath }: Workspace): boolean {
  return exists(statePath);
}

/** The workspace, which must have been started. */
export function requireWorkspace(directory: string): Workspace {
  const workspace = findWorkspace(directory);
  if (isStarted(workspace)) return workspace;
  throw new Failure("No planning workspace. Run /fd-task to start.", { bare: true });
}

/** The named topic if its folder exists, else the one worked on last. One that leads out is refused. */
export function activeTopic(workspace: Workspace, named: string | undefined): string | undefined {
  const { folder } = workspace;
  const leadsOut = (topic: string) =>
    /[\\/\0]|^\.\.?$/.test(topic) || ["", "/plan.md"].some((file) => {
      const real = ifExists(() => Deno.realPathSync(`${folder}/${topic}${file}`));
      return real !== undefined && !isInside(real, Deno.realPathSync(folder));
    });
  if (named && leadsOut(named)) {
    throw new Failure(`Cannot use the topic "${named}": it points outside ${tildePath(folder)}`, {
      hint: "Set `topic` in STATE.md to the name of a folder there",
    });
  }
  if (named && isFolder(`${folder}/${named}`)) return named;
  const modified = (name: string) => Deno.statSync(`${folder}/${name}`).mtime?.getTime() ?? 0;
  return listNames(folder)
    .filter((name) => ["plan.md", "task.md"].some((file) => exists(`${folder}/${name}/${file}`)))
    .filter((name) => !NOT_TOPICS.includes(name) && !leadsOut(name))
    .sort((a, b) => modified(b) - modified(a))[0];
}
