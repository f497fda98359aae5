import { findSecrets } from "./find_secrets.ts";
import { hide, searchable } from "./hide.ts";

/** Printable text of at most `limit` characters, with each secret replaced by `[REDACTED-kind]`. */
export async function redact(text: string, limit: number): Promise<string> {
  const clean = searchable(text, limit);
  return hide(clean, { secrets: await findSecrets(clean, "prose"), limit });
}
