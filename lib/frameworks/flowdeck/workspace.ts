import { basename } from "node:path";
import { worktreeOf } from "../../git/find_worktree.ts";
import { Failure } from "../../system/failure.ts";
import { exists, ifExists, isFolder, listNames } from "../../system/files.ts";
import { isInside, tildePath, upwardsFrom } from "../../system/home.ts";
import { findCheckouts } from "../../git/checkouts.ts";
import { planRoot } from "./plan_root.ts";

/** A project's planning folder, which need not exist. */
export interface Workspace {
  slug: string;
  folder: string;
  statePath: string;
  checkpointPath: string;
  worktree: string;
}

const NOT_TOPICS = ["phases", "logs", "cache"];

/**
 * The workspace of the nearest folder, up to the worktree's root, that has one. A linked worktree
 * with none of its own has the main checkout's, which is also where a new one goes.
 */
export function findWorkspace(directory: string): Workspace {
  const worktree = worktreeOf(directory);
  const { main, others } = findCheckouts(worktree);
  const root = planRoot();
  const existing = listNames(root);
  const named = (path: string): Workspace[] => {
    const slug = basename(path) || "root";
    const moved = existing.filter((name) =>
      name.slice(0, -8) === `${slug}-` && name.endsWith(shortHash(path))
    );
    return [...moved, slug].map((name) => {
      const folder = `${root}/${name}`;
      return {
        slug,
        folder,
        statePath: `${folder}/STATE.md`,
        checkpointPath: `${folder}/checkpoint.json`,
        worktree,
      };
    });
  };
  const within = Deno.realPathSync(directory).slice(worktree.length);
  return [worktree, ...main ? [main] : others]
    .flatMap((top) => [...upwardsFrom(top + within)].filter((path) => isInside(path, top)))
    .flatMap(named).find(isStarted) ?? named(main ?? worktree)[0]!;
}

/** What FlowDeck 2 adds to a workspace's name. */
function shortHash(path: string): string {
  // Loading this takes 30 ms, so it waits until there is a folder with such a name.
  const { createHash } = process.getBuiltinModule("node:crypto");
  return createHash("sha256").update(path).digest("hex").slice(0, 8);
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
