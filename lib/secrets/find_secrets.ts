import { findByOwnRules } from "./own_rules.ts";
import { isPublicKey } from "./public_keys.ts";
import { mergeSecrets, type Secret, type TextKind } from "./secret.ts";
import { mayHoldVendorKey } from "./vendor_cues.ts";

/** The secrets in a text, in order and without overlaps. In code, keys made to be published are none. */
export async function findSecrets(text: string, kind: TextKind): Promise<Secret[]> {
  const keys = mayHoldVendorKey(text)
    ? await (await import("./secretlint.ts")).findVendorKeys(text)
    : [];
  const all = [...findByOwnRules(text, kind), ...keys];
  return mergeSecrets(kind === "code" ? all.filter((secret) => !isPublicKey(secret, text)) : all);
}
