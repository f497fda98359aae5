import * as z from "zod";
import { ifExists } from "../system/files.ts";
import { homeDir } from "../system/home.ts";
import { parseJson } from "../system/json.ts";
import type { Conversation, Todo } from "./tool.ts";

/** The opening request is near the start and the rest near the end; the middle can be gigabytes. */
const HEAD_BYTES = 2 ** 20;
const TAIL_BYTES = 4 * 2 ** 20;

/** Message content as most tools write it, reduced to its text blocks. */
export const TextBlocks = z.pipe(
  z.union([z.string(), z.array(z.object({ text: z.optional(z.string()) }))]),
  z.transform((content) =>
    typeof content === "string" ? [content] : content.flatMap(({ text }) => text ?? [])
  ),
);

/** A list of todos whose text stands under `key`. */
export function todoList(key: string): z.ZodMiniType<Todo[]> {
  return z.array(z.pipe(
    z.object({ [key]: z.string(), status: z.string() }),
    z.transform((item) => ({ text: item[key]!, status: item.status! })),
  ));
}

/** What to do with the rows of one shape. */
export type RowReader = (row: unknown, conversation: Conversation) => void;

/** Makes a {@linkcode RowReader} that passes over rows of any other shape. */
export function onRow<T>(
  schema: z.ZodMiniType<T>,
  read: (row: T, conversation: Conversation) => unknown,
): RowReader {
  return (row, conversation) => {
    // Most rows do not fit, and a failed parse would build a report for each.
    if (z.validate(schema, row)) read(schema.parse(row), conversation);
  };
}

/** Folds the start and the end of a JSON-lines transcript. Torn and unknown rows are passed over. */
export function readTranscript(path: string | undefined, readers: RowReader[]): Conversation {
  const conversation: Conversation = { prompts: [], todos: [], edited: [] };
  for (const line of path ? boundedLines(path) : []) {
    if (!/^\s*\{/.test(line)) continue;
    const row = parseJson(line);
    for (const read of readers) read(row, conversation);
  }
  return conversation;
}

/** A tool's folder: the variable's value if it is set, else `name` in the home folder. */
export function toolFolder(variable: string, name: string): string {
  return Deno.env.get(variable)?.replace(/(?<=.)[\\/]+$/, "") || `${homeDir()}/${name}`;
}

/** The skill folder that several tools share. */
export function sharedSkillFolder(): string {
  return `${homeDir()}/.agents/skills`;
}

function boundedLines(path: string): string[] {
  const info = ifExists(() => Deno.statSync(path));
  // Opening a pipe would wait for ever.
  if (!info?.isFile) return [];
  using file = Deno.openSync(path);
  const read = (start: number, length: number) => {
    const bytes = new Uint8Array(length);
    file.seekSync(start, Deno.SeekMode.Start);
    return new TextDecoder().decode(bytes.subarray(0, file.readSync(bytes) ?? 0)).split("\n");
  };
  if (info.size <= HEAD_BYTES + TAIL_BYTES) return read(0, info.size);
  return [
    ...read(0, HEAD_BYTES).slice(0, -1),
    ...read(info.size - TAIL_BYTES, TAIL_BYTES).slice(1),
  ];
}
