/** A matcher for every tool name but these, which are plain words. */
export function allBut(names: string[]): string {
  return `^(?!(${names.join("|")})$)`;
}

/** {@linkcode allBut} for a regex engine without look-ahead. It spans the whole name. */
export function allButSpelledOut(names: string[]): string {
  return `^${differsFrom(names)}.*`;
}

/** Matches once a name has left all of `rests`: by ending early, by another letter, or further on. */
function differsFrom(rests: string[]): string {
  const byLetter = Map.groupBy(rests.filter(Boolean), (rest) => rest[0]!);
  if (byLetter.size === 0) return ".";
  const further = [...byLetter].map(([letter, group]) =>
    letter + differsFrom(group.map((rest) => rest.slice(1)))
  );
  const otherLetter = `[^${[...byLetter.keys()].join("")}]`;
  return `(${[...rests.includes("") ? [] : ["$"], otherLetter, ...further].join("|")})`;
}
