import { findAssignments } from "./assignments.ts";
import { COMMAND_LINES } from "./command_lines.ts";
import { CONNECTION_STRINGS } from "./connection_strings.ts";
import { findPrivateKeys } from "./private_keys.ts";
import { applyRules } from "./rule.ts";
import type { Secret, TextKind } from "./secret.ts";
import { TOKEN_SHAPES } from "./token_shapes.ts";

const EVERYWHERE = [...TOKEN_SHAPES, ...CONNECTION_STRINGS];
const RULES = { code: EVERYWHERE, prose: [...EVERYWHERE, ...COMMAND_LINES] };

/** What is found without secretlint, in no order. The hook loads this, so it imports no package. */
export function findByOwnRules(text: string, textKind: TextKind): Secret[] {
  return [
    ...applyRules(text, { rules: RULES[textKind], textKind }),
    ...findPrivateKeys(text),
    ...findAssignments(text, textKind),
  ];
}
