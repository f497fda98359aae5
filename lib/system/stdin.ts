import { asObject, type JsonObject, parseJson } from "./json.ts";

const MAX_BYTES = 16 * 2 ** 20;

/**
 * Reads the JSON object that a tool sends, without waiting for the tool to close the pipe.
 * A terminal, anything but an object, or more than 16 MiB gives no `value`.
 */
export function readStdinObject(): { text: string; value?: JsonObject } {
  if (Deno.stdin.isTerminal()) return { text: "" };
  const decoder = new TextDecoder();
  const buffer = new Uint8Array(2 ** 16);
  let text = "";
  for (let total = 0; total <= MAX_BYTES;) {
    const size = Deno.stdin.readSync(buffer);
    if (size === null) return { text, value: asObject(parseJson(text)) };
    total += size;
    const chunk = decoder.decode(buffer.subarray(0, size), { stream: true });
    text += chunk;
    if (size < buffer.length && chunk.trimEnd().endsWith("}")) {
      const value = asObject(parseJson(text));
      if (value) return { text, value };
    }
  }
  return { text: "" };
}
