import { basename, dirname, join, resolve } from "node:path";
import { readConversation, summarise } from "../document/session_notes.ts";
import { capture } from "../snapshot/capture.ts";
import { readLimits } from "../snapshot/limits.ts";
import { canonical, pathsIn } from "../snapshot/scope.ts";
import { allChanges } from "../snapshot/snapshot.ts";
import { Workbench } from "../snapshot/workbench.ts";
import type { HookTrigger } from "../tools/hook_event.ts";
import { pruneIfDue } from "./prune.ts";
import type { SaveRequest } from "./queue.ts";
import { previousSave, recordCheckpoint } from "./record.ts";

/** When requests merge, the first of these that any of them has names the save. */
const TELLING_FIRST: HookTrigger[] = ["limit", "turn", "session-end", "session-start"];

/** Makes one checkpoint for the requests of one identity, oldest first. */
export async function saveRequested(requests: SaveRequest[]): Promise<void> {
  const { directory, ...identity } = requests.at(-1)!;
  const trigger = TELLING_FIRST.find((one) => requests.some(({ trigger }) => trigger === one))!;
  {
    using bench = await Workbench.open();
    const previous = await previousSave(identity);
    const conversation = readConversation(requests);
    // The file itself may be a link, and is saved as one.
    const files = conversation.edited.map((path) => resolve(directory, path))
      .map((path) => join(canonical(dirname(path)), basename(path)));
    // Earlier edits may have left the part of the transcript that is read.
    const earlier = previous?.snapshot.partial ? allChanges(previous.snapshot) : [];
    const [captured, session] = await Promise.all([
      capture(identity.worktree, {
        bench,
        limits: readLimits().limits,
        automatic: true,
        edited: [...pathsIn(identity.worktree, files), ...earlier.map(([path]) => path)],
        previous: previous?.snapshot,
      }),
      summarise(conversation, previous?.session),
    ]);
    await recordCheckpoint(captured, { bench, identity, trigger, session, directory });
  }
  await pruneIfDue();
}
