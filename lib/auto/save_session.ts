import { basename, dirname, join, resolve } from "node:path";
import type { SessionReport } from "../document/read_session.ts";
import { withEarlier } from "../document/session_notes.ts";
import { pathsIn } from "../git/git_path.ts";
import { capture } from "../capture/capture.ts";
import { readLimits } from "../store/limits.ts";
import { allChanges } from "../snapshot/snapshot.ts";
import { Workbench } from "../store/workbench.ts";
import { canonical } from "../system/files.ts";
import { pruneIfDue } from "../history/prune.ts";
import type { SaveRequest } from "./queue.ts";
import { previousSave, recordCheckpoint } from "../history/record.ts";

/** Makes a session's automatic checkpoint. Git starts while the `report` is still being made. */
export async function saveSession(
  { directory, trigger, ...identity }: Omit<SaveRequest, "payload">,
  report: Promise<SessionReport | undefined>,
): Promise<void> {
  {
    using bench = await Workbench.open();
    const previous = await previousSave(identity);
    const edited = async () => {
      // The file itself may be a link, and is saved as one.
      const files = ((await report)?.edited ?? []).map((path) => resolve(directory, path))
        .map((path) => join(canonical(dirname(path)), basename(path)));
      // Earlier edits may have left the part of the transcript that is read.
      const earlier = previous?.snapshot.partial ? allChanges(previous.snapshot) : [];
      return [...pathsIn(identity.worktree, files), ...earlier.map(([path]) => path)];
    };
    const { limits } = readLimits();
    const captured = await capture(identity.worktree, {
      bench,
      limits,
      automatic: true,
      edited,
      previous: previous?.snapshot,
    });
    const notes = (await report)?.notes;
    const session = notes ? withEarlier(notes, previous?.session) : previous?.session;
    await recordCheckpoint(captured, { bench, identity, trigger, session, directory });
  }
  await pruneIfDue();
}
