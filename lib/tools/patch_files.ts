/** The files that a patch in the `*** Begin Patch` format adds, changes, moves or deletes. */
export function filesOfPatch(patch: string): string[] {
  const headers = patch.matchAll(/^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm);
  return [...new Set(Array.from(headers, ([, path]) => path!.trim()))];
}
