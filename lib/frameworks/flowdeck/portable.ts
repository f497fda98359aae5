// What of a workspace can go to another machine. Sender and receiver apply the same rules.
import { asObject, formatJson, parseJson } from "../../system/json.ts";

export const STATE = "STATE.md";
export const CHECKPOINT = "checkpoint.json";
export const MOST = { files: 32, fileLength: 2 ** 18, length: 2 ** 20 };

/** A name that is the same single name on every system. */
const PLAIN_NAME =
  /^(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))[\p{L}\p{N}_][\p{L}\p{N}_ .+-]{0,79}(?<![. ])$/iu;
/** These hold absolute paths. FlowDeck finds both without them. */
const LOCAL_KEYS = /^(plan_file|project_root)[ \t]*:.*(\r\n|\r|\n)?/gim;
const LOCAL_FIELDS = ["project", "worktrees", "files_written"];

/** Whether a name is that of a Markdown file directly in the topic's folder. */
export function isTopicFile(name: string, topic: string): boolean {
  const [folder = "", file = "", deeper] = name.split("/");
  return folder === topic && deeper === undefined && PLAIN_NAME.test(folder) &&
    ![STATE, CHECKPOINT].some((own) => own.toLowerCase() === folder.toLowerCase()) &&
    PLAIN_NAME.test(file) && file.endsWith(".md");
}

/**
 * The files that may travel, without what is true on one machine only. Those past the limits are
 * left out, and without a STATE.md and a file of the topic all are.
 */
export function portableFiles(files: Map<string, string>, topic: string): Map<string, string> {
  const rank = (name: string) => -[`${topic}/plan.md`, CHECKPOINT, STATE].indexOf(name);
  const result = new Map<string, string>();
  let room = MOST.length;
  for (const [name, whole] of [...files].sort(([a], [b]) => rank(a) - rank(b))) {
    if (whole.length > Math.min(room, MOST.fileLength) || whole.includes("\0")) continue;
    const text = portableText(name, whole);
    const belongs = name === STATE || name === CHECKPOINT || isTopicFile(name, topic);
    if (!belongs || text === undefined || result.size === MOST.files) continue;
    result.set(name, text);
    room -= text.length;
  }
  const hasTopic = result.keys().some((name) => name.includes("/"));
  return result.has(STATE) && hasTopic ? result : new Map();
}

/** One file's text without its local parts; `undefined` for a checkpoint that we cannot read. */
export function portableText(name: string, text: string): string | undefined {
  if (name === STATE) return text.replace(LOCAL_KEYS, "");
  if (name !== CHECKPOINT) return text;
  const fields = asObject(parseJson(text));
  if (!fields || String(fields.version ?? 1) !== "1") return;
  return formatJson(
    Object.fromEntries(Object.entries(fields).filter(([key]) => !LOCAL_FIELDS.includes(key))),
  );
}
