import { EXTENSIONS } from "../frameworks/extensions.ts";
import type { Notes } from "../snapshot/step.ts";
import { isAbsolutePath } from "../system/home.ts";
import type { HookRequest } from "./request.ts";

/** What a batch of requests needs from the transcript and the frameworks' files. */
export interface Words {
  notes: Notes;
  /** The files that the transcript says were edited, by absolute path. */
  edited: string[];
}

/** Reads those, if any of the requests has a document. What cannot be read is left out. */
export async function readWords(requests: HookRequest[]): Promise<Words> {
  const { directory, worktree } = requests.at(-1)!;
  const events = requests.flatMap(({ payload, trigger }) => payload ? [{ payload, trigger }] : []);
  if (events.length === 0 && !requests.some(({ savedAs }) => savedAs)) {
    return { notes: {}, edited: [] };
  }
  const readSession = async () => (await import("../document/read_session.ts")).readSession(events);
  const [session, described] = await Promise.all([
    events.length > 0 ? readSession().catch(() => undefined) : undefined,
    EXTENSIONS.describe(directory).catch(() => undefined),
  ]);
  return {
    notes: {
      ...described,
      conversation: session?.notes,
      directory: directory === worktree ? undefined : directory,
    },
    edited: session?.edited.map((path) => isAbsolutePath(path) ? path : `${directory}/${path}`) ??
      [],
  };
}
