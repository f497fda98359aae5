import { lintSource } from "@secretlint/core";
import { rules } from "@secretlint/preset";
import { secretLintProfiler } from "@secretlint/profiler";
import type { Secret } from "./secret.ts";

// It would keep a record of every rule run on every text.
secretLintProfiler.setEnabled(false);

// A `secretlint-disable` comment must not switch redaction off, and our own rule for passwords in
// URLs can tell an example from a credential.
const LEFT_OUT = /filter-comments|basicauth|database-connection-string/;
const RULES = rules.filter(({ meta }) => !LEFT_OUT.test(meta.id))
  .map((rule) => ({ id: rule.meta.id, rule }));

/** Finds the vendors' keys and tokens that secretlint's recommended rules know. */
export async function findVendorKeys(text: string): Promise<Secret[]> {
  const { messages } = await lintSource({
    source: { content: text, filePath: "text", contentType: "text" },
    options: { config: { rules: RULES }, noPhysicFilePath: true },
  });
  return messages.map(({ ruleId, range: [start, end] }) => (
    { kind: ruleId.replace(/.*secretlint-rule-/, ""), start, end }
  ));
}
