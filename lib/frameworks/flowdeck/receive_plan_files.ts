import { dirname } from "node:path";
import { lockNamed } from "../../store/named_lock.ts";
import { editFile } from "../../system/edit_file.ts";
import { exists, ifExists, readText, remove } from "../../system/files.ts";
import { asObject, type JsonObject, parseJson } from "../../system/json.ts";
import { linesOf } from "../../system/text.ts";
import type { ReceivedPlan } from "../../transfer/frameworks.ts";
import { writeCheckpoint } from "./checkpoint.ts";
import { readCheckpointFile } from "./checkpoint_file.ts";
import { CHECKPOINT, portableFiles, portableText, STATE } from "./portable.ts";
import { readResumePoint } from "./resume.ts";
import { formatSteps, parseState, setKeys } from "./state_file.ts";
import { findWorkspace, isStarted, type Workspace } from "./workspace.ts";

/**
 * Adds what `planFiles` gave on another machine to this one's workspace. The files are untrusted:
 * any name but those of the state and of its topic's Markdown files is passed over.
 */
export async function receivePlanFiles(
  directory: string,
  sent: Map<string, string>,
): Promise<ReceivedPlan> {
  const { topic = "" } = parseState(sent.get(STATE) ?? "");
  const files = portableFiles(sent, topic);
  const result: ReceivedPlan = { written: [], kept: [] };
  if (files.size === 0) return result;
  const workspace = findWorkspace(directory);
  using _alone = await lockNamed(workspace.folder);
  const inTopic = [...files.keys()].filter((name) => name.includes("/"));
  if (ifExists(() => Deno.lstatSync(`${workspace.folder}/${topic}`))?.isDirectory === false) {
    return { written: [], kept: inTopic };
  }
  const here = isStarted(workspace) ? readResumePoint(workspace) : undefined;
  const place = (name: string) => {
    const outcome = placeFile(workspace, { name, text: files.get(name)! });
    if (outcome !== "same") result[outcome].push(name);
  };
  const isNewTopic = !exists(`${workspace.folder}/${topic}`);
  inTopic.forEach(place);

  const theirs = asObject(parseJson(files.get(CHECKPOINT))) ?? {};
  if (readCheckpointFile(workspace).condition === "unknown version") place(STATE);
  else if (!here) {
    place(STATE);
    await writeCheckpoint(workspace, { directory, fields: theirs });
    result.written.push(CHECKPOINT);
  } else if (isNewTopic) {
    const isBusy = here.topic && here.status !== "done" && here.stateStatus !== "complete";
    const state = files.get(STATE)!;
    await addTopic(workspace, {
      directory,
      topic,
      state,
      theirs,
      stayOn: isBusy ? here.topic : undefined,
    });
    if (isBusy) place(STATE);
    else result.written.push(STATE, CHECKPOINT);
  } else place(STATE);
  return result;
}

function placeFile({ folder }: Workspace, { name, text }: { name: string; text: string }) {
  const path = `${folder}/${name}`;
  const info = ifExists(() => Deno.lstatSync(path));
  const gist = (text: string) =>
    linesOf(portableText(name, text)!).filter((line) =>
      name !== STATE || !line.startsWith("last_updated:")
    )
      .join("\n").trimEnd();
  if (info?.isFile && gist(readText(path)!) === gist(text)) return "same";
  const target = info ? `${path}.incoming` : path;
  if (info) remove(target);
  Deno.mkdirSync(dirname(path), { recursive: true });
  Deno.writeTextFileSync(target, text, { createNew: true });
  return info ? "kept" : "written";
}

interface NewTopic {
  directory: string;
  topic: string;
  state: string;
  theirs: JsonObject;
  /** The unfinished topic here, which stays the active one. */
  stayOn: string | undefined;
}

/** Records a topic's progress in a workspace that has another's, as `fd-task` would on leaving it. */
async function addTopic(
  workspace: Workspace,
  { directory, topic, state, theirs, stayOn }: NewTopic,
) {
  const { status = "ready", steps, blockers } = parseState(state);
  const ours = readCheckpointFile(workspace).fields;
  const records = {
    parked_steps: { ...asObject(ours.parked_steps), [topic]: steps },
    ticked_steps: {
      ...asObject(ours.ticked_steps),
      [topic]: asObject(theirs.ticked_steps)?.[topic],
    },
  };
  await editFile(workspace.statePath, (text = "") => {
    const local = parseState(text);
    // Unless it is named, the newest folder would count as the topic.
    if (stayOn) return local.topic === stayOn ? text : setKeys(text, { topic: `"${stayOn}"` });
    return setKeys(portableText(STATE, text)!, {
      topic: `"${topic}"`,
      status,
      steps_complete: formatSteps(steps),
      blockers: blockers.length > 0 ? JSON.stringify([...local.blockers, ...blockers]) : undefined,
    });
  });
  const fresh = { current_command: "fd-task", current_stage: "complete", status: "in_progress" };
  const fields = stayOn ? records : { ...fresh, ...theirs, topic, ...records };
  await writeCheckpoint(workspace, { directory, fields });
}
