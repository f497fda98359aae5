/** The candidate that a mistyped word most likely means, if any is close. */
export async function suggest(typed: string, candidates: string[]): Promise<string | undefined> {
  // Loaded here, so that a command line without a mistake does not pay for it.
  const { closest, distance } = await import("fastest-levenshtein");
  const word = typed.toLowerCase().slice(0, 64);
  const nearest = closest(word, candidates);
  if (distance(word, nearest) <= Math.min(word.length - 1, Math.max(2, word.length / 4))) {
    return nearest;
  }
  return candidates.find((candidate) =>
    word.length > 2 && candidate.split(" ").some((part) => part.startsWith(word))
  );
}
