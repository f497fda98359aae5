import { resolve } from "node:path";
import { Failure } from "../system/failure.ts";
import { relativeTo } from "../system/home.ts";
import { shellQuote } from "../system/shell.ts";
import type { IsAllowed, Suspect } from "./scan_outgoing.ts";

/** Reads `--allow` values. A path starts at the top of the worktree, as printed, or in `directory`. */
export function allowing(
  typed: string[],
  { root, directory }: { root: string; directory: string },
): IsAllowed {
  const allowed = new Set(
    typed.flatMap((one) => [one, relativeTo(root, resolve(directory, one))]),
  );
  return (place) => allowed.has(place.path) || allowed.has(nameOf(place));
}

/** Stops a handoff that has suspects. It never prints what they hold. */
export function refuseSuspects(suspects: Suspect[]): void {
  if (suspects.length === 0) return;
  const lines = suspects.map(({ kind, commit, ...place }) => {
    const holder = commit ? `, in commit ${commit.slice(0, 7)}` : "";
    return `\n  ${nameOf(place).replaceAll("\n", " ")}: ${kind}${holder}`;
  });
  const flags = new Set(suspects.map((suspect) => `--allow ${shellQuote(nameOf(suspect))}`));
  const ways = [
    suspects.some(({ commit }) => !commit) && "Remove it or add --exclude PATH",
    suspects.some(({ commit }) => commit) && "Rewrite the commit without it",
    `If it is safe to publish, add \`${[...flags].join(" ")}\``,
  ];
  throw new Failure(
    `Cannot hand off: this looks like a secret, so nothing was pushed${lines.join("")}`,
    { hint: ways.filter(Boolean).join(". ") },
  );
}

function nameOf({ path, line }: Pick<Suspect, "path" | "line">): string {
  return line === undefined ? path : `${path}:${line}`;
}
