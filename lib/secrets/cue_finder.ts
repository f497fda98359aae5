/**
 * Makes a search for many cues in one pass, which is several times faster over files than one
 * search for each. It costs a millisecond to compile, so it is not for the hook.
 */
export function cueFinder(cues: string[]): (lower: string) => Set<string> {
  const longestFirst = [...new Set(cues)].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(longestFirst.map((cue) => RegExp.escape(cue)).join("|"), "g");
  const within = new Map(
    longestFirst.map((cue) => [cue, longestFirst.filter((part) => cue.includes(part))]),
  );
  return (lower) => {
    const found = new Set<string>();
    for (let match; (match = pattern.exec(lower));) {
      if (!found.has(match[0])) { for (const cue of within.get(match[0])!) found.add(cue); }
      // The next cue may start inside this one.
      pattern.lastIndex = match.index + 1;
    }
    return found;
  };
}
