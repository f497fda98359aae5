/** The candidate that a mistyped word most likely means, if any is close. */
export function suggest(typed: string, candidates: string[]): string | undefined {
  const word = typed.toLowerCase().slice(0, 64);
  const [closest] = candidates.map((candidate) => ({
    candidate,
    distance: editDistance(word, candidate),
  }))
    .filter(({ distance }) => distance <= Math.max(2, word.length / 4) && distance < word.length)
    .sort((a, b) => a.distance - b.distance);
  return closest?.candidate ??
    candidates.find((candidate) =>
      word.length > 2 && candidate.split(" ").some((part) => part.startsWith(word))
    );
}

function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, at) => at);
  for (const [i, letter] of [...a].entries()) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      next.push(Math.min(row[j + 1]! + 1, next[j]! + 1, row[j]! + Number(letter !== b[j])));
    }
    row = next;
  }
  return row.at(-1)!;
}
