import { ifExists, listNames, readText } from "../../system/files.ts";
import { CHECKPOINT, isTopicFile, MOST, portableFiles, STATE } from "./portable.ts";
import { readResumePoint } from "./resume.ts";
import { parseState, setKeys } from "./state_file.ts";
import { findWorkspace, isStarted } from "./workspace.ts";

/**
 * What another machine needs to resume the plan, as text by relative name: STATE.md,
 * checkpoint.json and the active topic's Markdown files. Empty without a workspace or a topic.
 */
export function planFiles(directory: string): Map<string, string> {
  const workspace = findWorkspace(directory);
  const topic = isStarted(workspace) ? readResumePoint(workspace).topic : undefined;
  if (topic === undefined) return new Map();
  const inTopic = listNames(`${workspace.folder}/${topic}`).map((name) => `${topic}/${name}`)
    .filter((name) => isTopicFile(name, topic));
  const files = new Map<string, string>();
  for (const name of [STATE, CHECKPOINT, ...inTopic]) {
    const path = `${workspace.folder}/${name}`;
    // A link could lead to any of the user's files.
    const info = ifExists(() => Deno.lstatSync(path));
    if (info?.isFile && info.size <= MOST.fileLength) files.set(name, readText(path) ?? "");
  }
  // Here the topic may be known by its folder's time, which does not travel.
  const state = files.get(STATE);
  if (state !== undefined && parseState(state).topic !== topic) {
    files.set(STATE, setKeys(state, { topic: `"${topic}"` }));
  }
  return portableFiles(files, topic);
}
