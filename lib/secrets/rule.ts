import type { Secret, TextKind } from "./secret.ts";

/** One place where a rule's pattern matched. */
export interface Match {
  value: string;
  groups: Record<string, string | undefined>;
  /** The whole text, and where the value starts in it. */
  text: string;
  start: number;
  textKind: TextKind;
}

/** One way in which a secret is written. */
export interface Rule {
  kind: string;
  /** In lower case. A text with none of them is spared compiling and running the pattern. */
  cues: string[];
  /**
   * Has the flags `dg`, and bounds every repetition that could be tried from many places. The group
   * named `secret`, if any, is the part to hide.
   */
  pattern: RegExp;
  /** Decides where the pattern alone does not. */
  accepts?: (match: Match) => boolean;
}

/** The secrets that any of the rules finds, in no order. */
export function applyRules(
  text: string,
  { rules, textKind }: { rules: Rule[]; textKind: TextKind },
): Secret[] {
  const secrets: Secret[] = [];
  for (const { kind, pattern, accepts } of rules) {
    for (const { indices, groups = {} } of text.matchAll(pattern)) {
      const [start, end] = indices!.groups?.secret ?? indices![0]!;
      if (accepts?.({ value: text.slice(start, end), groups, text, start, textKind }) ?? true) {
        secrets.push({ kind, start, end });
      }
    }
  }
  return secrets;
}
