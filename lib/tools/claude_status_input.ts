// What Claude Code gives its status line. That runs after every message, so no schemas here.
import { asObject, type JsonObject } from "../system/json.ts";
import { textOf } from "./dialect.ts";

/** What a status line can show. */
export interface StatusInput {
  directory: string | undefined;
  sessionId: string | undefined;
  model: string | undefined;
  /** Empty with an API key. */
  usage: { window: string; percent: number }[];
}

const WINDOWS = { five_hour: "5h", seven_day: "7d", spend_limit: "spend" };

/** Reads the status line's input, leaving out whatever is missing or of another type. */
export function readStatusInput(input: JsonObject): StatusInput {
  return {
    directory: textOf(asObject(input.workspace)?.current_dir ?? input.cwd),
    sessionId: textOf(input.session_id),
    model: textOf(asObject(input.model)?.display_name),
    usage: Object.entries(WINDOWS).flatMap(([key, window]) => {
      const percent = asObject(asObject(input.rate_limits)?.[key])?.used_percentage;
      return typeof percent === "number" ? [{ window, percent }] : [];
    }),
  };
}

/** The Git Bash that the user has told Claude Code to use. */
export function gitBashOverride(): string | undefined {
  return textOf(Deno.env.get("CLAUDE_CODE_GIT_BASH_PATH"));
}
