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
