import { hide, searchable } from "./hide.ts";
import { findByOwnRules } from "./own_rules.ts";
import { findRandomWords } from "./random_words.ts";
import { mergeSecrets } from "./secret.ts";

/**
 * Like `redact`, for the hook's path: it loads no package, and in secretlint's stead hides every
 * long word that looks random.
 */
export function redactQuickly(text: string, limit: number): string {
  const clean = searchable(text, limit);
  const secrets = mergeSecrets([...findByOwnRules(clean, "prose"), ...findRandomWords(clean)]);
  return hide(clean, { secrets, limit });
}
