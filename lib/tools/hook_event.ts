// On the hook's path: plain checks, since loading a schema library would cost more than the rest.
import { isAbsolutePath, withoutPrefix } from "../system/home.ts";
import type { JsonObject } from "../system/json.ts";
import { commonFields, type Fields, textOf } from "./dialect.ts";
import { dialectOf } from "./dialects.ts";
import type { HookEvent, Moment } from "./event.ts";
import { readCall } from "./read_call.ts";

const SESSION_ID = /^(?!.*\.\.)[\w.-]{1,128}$/;

/**
 * Reads a payload. It gives `undefined` for one without a valid session or folder, for a success
 * reported to the failure hook, and for a call that provably writes nothing.
 */
export async function parseHookEvent(
  payload: JsonObject,
  { limitHit }: { limitHit: boolean },
): Promise<HookEvent | undefined> {
  const dialect = dialectOf(payload);
  const fields = dialect?.read(payload) ?? commonFields(payload);
  const sessionId = textOf(fields.sessionId);
  const directory = folderOf(fields.directory);
  if (!sessionId || !SESSION_ID.test(sessionId) || !directory) return;
  if (limitHit && fields.isSuccess) return;
  const moment = settleMoment(fields, limitHit);
  const event: HookEvent = {
    tool: dialect?.name,
    moment,
    sessionId,
    directory,
    startDirectory: folderOf(fields.startDirectory),
    subagent: textOf(fields.subagent),
    prompt: moment === "prompt" ? textOf(fields.prompt) : undefined,
  };
  if (moment !== "before-call" && moment !== "after-call") return event;
  const found = await readCall(fields, { dialect, directory });
  return found && { ...event, ...found };
}

function settleMoment({ moment, subagent }: Fields, limitHit: boolean): Moment {
  if (limitHit && moment !== "interrupt") return "limit";
  // Where a subagent has a session of its own, its end is not the end of the user's turn.
  return subagent && (moment === "turn" || moment === "session-end") ? "subagent-end" : moment;
}

function folderOf(value: unknown): string | undefined {
  const path = textOf(value);
  return path && isAbsolutePath(path) && !path.includes("\0") ? withoutPrefix(path) : undefined;
}
