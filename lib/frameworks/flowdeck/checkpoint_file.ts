import { Failure } from "../../system/failure.ts";
import { ifExists } from "../../system/files.ts";
import { tildePath } from "../../system/home.ts";
import { asObject, type JsonObject } from "../../system/json.ts";
import type { Workspace } from "./workspace.ts";

/** checkpoint.json as it was found. */
export interface StoredCheckpoint {
  fields: JsonObject;
  condition: "missing" | "whole" | "damaged" | "unknown version";
  bytes: Uint8Array | undefined;
}

/** Reads checkpoint.json without losing anything of it; one that is unusable has no fields. */
export function readCheckpointFile({ checkpointPath }: Workspace): StoredCheckpoint {
  const bytes = ifExists(() => Deno.readFileSync(checkpointPath));
  const fields = bytes && parseExactly(bytes);
  if (!fields) return { fields: {}, bytes, condition: bytes ? "damaged" : "missing" };
  const isKnown = fields.version === undefined || fields.version === "1" || fields.version === 1;
  return isKnown
    ? { fields, bytes, condition: "whole" }
    : { fields: {}, bytes, condition: "unknown version" };
}

/** Refuses to write over a format that we do not know. */
export function refuseUnknownVersion(
  { condition }: StoredCheckpoint,
  { checkpointPath }: Workspace,
): void {
  if (condition !== "unknown version") return;
  throw new Failure(`Cannot update ${tildePath(checkpointPath)}: its version is not "1"`, {
    hint: "Use the program that wrote it, or move the file away",
  });
}

function parseExactly(bytes: Uint8Array): JsonObject | undefined {
  // A number too long for a double would come back as another number.
  const keepDigits = (_key: string, value: unknown, context?: { source?: string }) =>
    typeof value === "number" && context?.source !== String(value)
      ? (JSON as unknown as { rawJSON(text?: string): unknown }).rawJSON(context?.source)
      : value;
  try {
    return asObject(
      JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes), keepDigits),
    );
  } catch (error) {
    if (!(error instanceof SyntaxError || error instanceof TypeError)) throw error;
  }
}
