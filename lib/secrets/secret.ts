/** Where a secret stands in a text. */
export interface Secret {
  kind: string;
  start: number;
  end: number;
}

/**
 * What a text is. In `prose` a wrong guess costs one word, so doubtful values count; in `code` it
 * stops a push, so they do not.
 */
export type TextKind = "prose" | "code";

/** Secrets in order, with those that overlap joined under the kind of the first. */
export function mergeSecrets(secrets: Secret[]): Secret[] {
  const merged: Secret[] = [];
  for (const secret of secrets.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && secret.start < last.end) last.end = Math.max(last.end, secret.end);
    else merged.push({ ...secret });
  }
  return merged;
}
