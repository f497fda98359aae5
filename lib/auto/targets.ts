// From what a call says it will destroy to what each worktree's save has to hold.
import { listFiles } from "../capture/list_files.ts";
import { snapshotPath } from "../capture/private_files.ts";
import { isOwnFolder } from "../capture/scope.ts";
import { findWorktree } from "../git/find_worktree.ts";
import type { GitPath } from "../git/git_path.ts";
import { locate, type Skip } from "../snapshot/snapshot.ts";
import type { Limits } from "../store/limits.ts";
import { canonicalEntry, exists, isFolder } from "../system/files.ts";
import { isAbsolutePath, isInside, isOnShare, upwardsFrom } from "../system/home.ts";
import type { Target } from "../tools/event.ts";
import { wouldClean } from "./git_clean.ts";
import type { HookRequest } from "./request.ts";

/** What one worktree's save makes of a call's targets. */
export interface Aim {
  targets: GitPath[];
  /** The files of an edit. */
  edited: GitPath[];
  /** Other worktrees that need a save of their own. */
  elsewhere: string[];
  missed: Skip[];
  /** The worktree's `.git` is among the targets. */
  isDoomed: boolean;
  /** The call can destroy more of its work than `targets` names. */
  isAtStake: boolean;
}

/** The targets with their links resolved, and with what `git clean` would take as paths. */
export async function placeTargets(targets: Target[], signal?: AbortSignal): Promise<Target[]> {
  const placed: Target[] = [];
  for (const target of targets) {
    const place = target.kind === "path" ? target.path : "directory" in target && target.directory;
    if (place && isOnShare(place)) placed.push({ kind: "out-of-reach", what: place });
    else if (target.kind === "path") {
      placed.push(...realPlaces(target.path).map((path) => ({ kind: "path" as const, path })));
    } else if (target.kind !== "git-clean") placed.push(target);
    else {
      placed.push({ kind: "worktree", directory: target.directory });
      // Untracked files are saved anyway.
      if (!target.args.some((arg) => /^-\w*[xX]/.test(arg))) continue;
      const paths = await wouldClean(target, signal);
      placed.push(...paths.map((path) => ({ kind: "path" as const, path })));
    }
  }
  return placed;
}

/** Sorts placed targets into a worktree's own, and other worktrees'. */
export function aimAt(
  worktree: string,
  { request, isOrigin }: { request: HookRequest; isOrigin: boolean },
): Aim {
  const aim: Aim = {
    targets: [],
    edited: [],
    elsewhere: [],
    missed: [],
    isDoomed: false,
    isAtStake: false,
  };
  for (const target of request.targets ?? []) {
    if (target.kind === "out-of-reach" && isOrigin) {
      aim.missed.push({ path: target.what, reason: "no local save can hold it" });
    }
    if (target.kind !== "path" && target.kind !== "worktree") continue;
    const place = target.kind === "path" ? target.path : target.directory;
    const owner = repositoryAround(place);
    if (isOrigin && owner && owner !== worktree && !aim.elsewhere.includes(owner)) {
      aim.elsewhere.push(owner);
    }
    if (target.kind !== "path") {
      aim.isAtStake ||= owner === worktree;
      continue;
    }
    if (isInside(`${worktree}/.git`, place)) aim.isDoomed = exists(`${worktree}/.git`);
    aim.isAtStake ||= aim.isDoomed;
    const path = isInside(worktree, place) && !isOrigin ? "" : snapshotPath(worktree, place);
    if (path === undefined || (isAbsolutePath(path) && (!isOrigin || owner))) continue;
    aim.targets.push(path);
    // A folder above the worktree takes the worktree along.
    if (path !== "" && isInside(worktree, place)) aim.targets.push("");
    if (request.call?.kind !== "shell" && !isAbsolutePath(path)) aim.edited.push(path);
  }
  return aim;
}

/** The worktrees that lie in some targets, for when no whole save has come across them. */
export function worktreesIn(
  targets: GitPath[],
  { root, limits, deadline }: { root: string; limits: Limits; deadline: number },
): string[] {
  return targets.filter((target) => limits.outside || !isAbsolutePath(target))
    .flatMap((target) => listFiles(target, { root, most: limits.newFiles, deadline }).worktrees)
    .map((path) => locate(root, path));
}

/** A path with its folders resolved, and if it is a link also what that leads to. */
function realPlaces(path: string): string[] {
  try {
    const entry = canonicalEntry(path);
    const isLinkToFile = exists(entry) && Deno.lstatSync(entry).isSymlink && !isFolder(entry);
    // Writing goes through a link, while removing takes only the link.
    return isLinkToFile ? [entry, Deno.realPathSync(entry)] : [entry];
  } catch {
    // What cannot be reached or named, such as a link to nowhere, the call cannot destroy through either.
    return [];
  }
}

function repositoryAround(path: string): string | undefined {
  const folder = upwardsFrom(path).find((one) => exists(one) && Deno.lstatSync(one).isDirectory);
  const worktree = folder && !isOwnFolder(folder) ? findWorktree(folder) : undefined;
  if (worktree && exists(`${worktree}/.git`)) return worktree;
}
