import type { JsonObject } from "../system/json.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { copilot } from "./copilot.ts";
import { cursor } from "./cursor.ts";
import { dialectOf } from "./dialects.ts";
import { gemini } from "./gemini.ts";
import { grok } from "./grok.ts";
import { opencode } from "./opencode.ts";
import type { Tool } from "./tool.ts";

/** Every tool, in the order shown. */
export const TOOLS: readonly Tool[] = [claude, codex, grok, gemini, copilot, opencode, cursor];

/** The tool that sent a payload. */
export function toolOf(payload: JsonObject): Tool | undefined {
  return toolNamed(dialectOf(payload)?.name);
}

/** The tool with this name. */
export function toolNamed(name: string | null | undefined): Tool | undefined {
  return TOOLS.find((tool) => tool.name === name);
}
