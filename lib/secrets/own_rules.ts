import { ASSIGNMENT_CUES, findAssignments } from "./assignments.ts";
import { COMMAND_LINES } from "./command_lines.ts";
import { CONNECTION_STRINGS } from "./connection_strings.ts";
import { cueFinder } from "./cue_finder.ts";
import { findPrivateKeys } from "./private_keys.ts";
import { REGISTRY_CREDENTIALS } from "./registry_credentials.ts";
import { applyRules } from "./rule.ts";
import type { Secret, TextKind } from "./secret.ts";
import { TOKEN_SHAPES } from "./token_shapes.ts";
import { XML_PASSWORDS } from "./xml_passwords.ts";

const EVERYWHERE = [
  ...TOKEN_SHAPES,
  ...CONNECTION_STRINGS,
  ...REGISTRY_CREDENTIALS,
  ...XML_PASSWORDS,
];
const RULES = { code: EVERYWHERE, prose: [...EVERYWHERE, ...COMMAND_LINES] };
const KEY_CUE = "private key";

let finder: ReturnType<typeof cueFinder> | undefined;

/** What is found without secretlint, in no order. The hook loads this, so it imports no package. */
export function findByOwnRules(text: string, textKind: TextKind): Secret[] {
  const lower = text.toLowerCase();
  const found = textKind === "code" ? cuesInCode(lower) : undefined;
  if (found?.size === 0) return [];
  const isThere = (cue: string) => found?.has(cue) ?? lower.includes(cue);
  const rules = RULES[textKind].filter(({ cues }) => cues.some(isThere));
  return [
    ...rules.length > 0 ? applyRules(text, { rules, textKind }) : [],
    ...isThere(KEY_CUE) ? findPrivateKeys(text) : [],
    ...ASSIGNMENT_CUES.some(isThere) ? findAssignments(text, textKind) : [],
  ];
}

function cuesInCode(lower: string): Set<string> {
  finder ??= cueFinder([...EVERYWHERE.flatMap(({ cues }) => cues), KEY_CUE, ...ASSIGNMENT_CUES]);
  return finder(lower);
}
