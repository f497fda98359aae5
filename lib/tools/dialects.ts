import type { JsonObject } from "../system/json.ts";
import { claudeDialect } from "./claude_dialect.ts";
import { codexDialect } from "./codex_dialect.ts";
import { copilotDialect } from "./copilot_dialect.ts";
import { cursorDialect } from "./cursor_dialect.ts";
import type { Dialect } from "./dialect.ts";
import { geminiDialect } from "./gemini_dialect.ts";
import { grokDialect } from "./grok_dialect.ts";
import { opencodeDialect } from "./opencode_dialect.ts";

/** What the hook loads of each adapter. The others imitate Claude Code, so it is tried last. */
export const DIALECTS: readonly Dialect[] = [
  cursorDialect,
  opencodeDialect,
  copilotDialect,
  geminiDialect,
  grokDialect,
  codexDialect,
  claudeDialect,
];

/** The dialect of a payload. */
export function dialectOf(payload: JsonObject): Dialect | undefined {
  return DIALECTS.find((dialect) => dialect.recognises(payload));
}

/** The dialect of the tool with this name. */
export function dialectNamed(name: string | undefined): Dialect | undefined {
  return DIALECTS.find((dialect) => dialect.name === name);
}
