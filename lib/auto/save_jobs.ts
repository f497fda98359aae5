// The saves that somebody waits for. They load nothing that they do not need.
import type { RedactedNote } from "../history/redact_note.ts";
import { saveNow } from "../history/save.ts";
import { Store } from "../store/store.ts";
import { saveWhileWaiting } from "./waited_save.ts";

/** What the sandbox can be asked to do by a hook and by `save`. */
export const SAVE_JOBS = {
  saveWhileWaiting,
  saveNow: ({ directory, note }: { directory: string; note: RedactedNote | undefined }) =>
    saveNow({ store: Store.open(), directory }, note),
};
