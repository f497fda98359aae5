import type { ZodMiniType } from "zod";
import { readText } from "./files.ts";

/** A JSON object whose values are still unchecked. */
export type JsonObject = Record<string, unknown>;

/** Parses JSON after an optional BOM, giving `undefined` for anything else. */
export function parseJson(text: string | undefined): unknown {
  try {
    return JSON.parse(text?.replace(/^\uFEFF/, "") ?? "");
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
}

/** The value if it is a JSON object, else `undefined`. */
export function asObject(value: unknown): JsonObject | undefined {
  if (typeof value === "object" && value && !Array.isArray(value)) return value as JsonObject;
}

/** Reads a JSON file, giving `undefined` if it is missing or does not fit the schema. */
export function readJson<T>(path: string, schema: ZodMiniType<T>): T | undefined {
  return schema.safeParse(parseJson(readText(path))).data;
}

/** JSON as we store and print it: two spaces and a final newline. */
export function formatJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
