import type { Repository } from "./repository.ts";

/** Whether git would take a name for a branch, and no command would take it for an option. */
export function isBranchName({ git }: Repository, name: string): Promise<boolean> {
  if (/^-|^(HEAD|@)$|\p{Cc}/u.test(name)) return Promise.resolve(false);
  return git.succeeds(["check-ref-format", `refs/heads/${name}`]);
}

/** Whether a new branch would clash with one of the refs: git cannot have both `a` and `a/b`. */
export function clashes(branch: string, refs: Iterable<string>): boolean {
  const name = `refs/heads/${branch}`;
  return Iterator.from(refs).some((ref) =>
    ref.startsWith(`${name}/`) || name.startsWith(`${ref}/`)
  );
}

/** The name for a branch's lost commits where its own cannot be had. */
export function recoveredName(branch: string | null, refs: { has(ref: string): boolean }): string {
  return freeBranchName(`${branch?.replaceAll("/", "-") ?? "detached"}-recovered`, refs);
}

/** A name, with as many `+` as it takes to be new. */
export function freeBranchName(name: string, refs: { has(ref: string): boolean }): string {
  return refs.has(`refs/heads/${name}`) ? freeBranchName(`${name}+`, refs) : name;
}
