import { lintSource } from "@secretlint/core";
import { rules } from "@secretlint/preset";
import { secretLintProfiler } from "@secretlint/profiler";
import { findAssignments } from "./assignments.ts";
import type { Secret, TextKind } from "./secret.ts";
import { findTokenShapes } from "./token_shapes.ts";

// It would keep a record of every rule run on every text.
secretLintProfiler.setEnabled(false);

// A `secretlint-disable` comment must not switch redaction off, and our own rule for passwords in
// URLs can tell an example from a credential.
const LEFT_OUT = /filter-comments|basicauth|database-connection-string/;
const RULES = rules.filter(({ meta }) => !LEFT_OUT.test(meta.id))
  .map((rule) => ({ id: rule.meta.id, rule }));

/** The secrets in a text, in order and without overlaps. */
export async function findSecrets(text: string, kind: TextKind): Promise<Secret[]> {
  const { messages } = await lintSource({
    source: { content: text, filePath: "text", contentType: "text" },
    options: { config: { rules: RULES }, noPhysicFilePath: true },
  });
  const linted = messages.map(({ ruleId, range: [start, end] }) => (
    { kind: ruleId.replace(/.*secretlint-rule-/, ""), start, end }
  ));
  const all = [...findTokenShapes(text), ...linted, ...findAssignments(text, kind)];
  const merged: Secret[] = [];
  for (const secret of all.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && secret.start < last.end) last.end = Math.max(last.end, secret.end);
    else merged.push(secret);
  }
  return merged;
}
