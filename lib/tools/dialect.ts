// The part of an adapter that hooks and quick commands load: plain checks, no schemas.
import type { JsonObject } from "../system/json.ts";
import type { Moment } from "./event.ts";

/** What one of a coding tool's own tools does, and which arguments say where. */
export type CallShape =
  /** The line is the argument `command`. */
  | { kind: "shell"; folder?: string; isPowerShell?: boolean }
  | { kind: "write" | "edit"; path: string }
  /** Without `text`, the arguments are the patch itself. */
  | { kind: "patch"; text?: string }
  /** It can remove the worktree that it runs in. */
  | { kind: "leave-worktree" };

/** A payload's fields under common names, still unchecked. */
export interface Fields {
  moment: Moment;
  sessionId: unknown;
  directory: unknown;
  startDirectory?: unknown;
  subagent?: unknown;
  prompt?: unknown;
  callId?: unknown;
  callName?: unknown;
  callInput?: unknown;
  /** A failure hook has fired for something that went well. */
  isSuccess?: boolean;
}

/** How one coding tool words its payloads, and shows itself to the commands that it runs. */
export interface Dialect {
  name: string;
  title: string;
  /** Whether a payload comes from this tool, whichever settings file named the hook. */
  recognises(payload: JsonObject): boolean;
  read(payload: JsonObject): Fields;
  /** Its tools that cannot change the user's files. */
  readers: string[];
  /** Its tools whose targets are known. Any other may write anything. */
  calls: Record<string, CallShape>;
  /** How the commands that it runs can tell. */
  environment: {
    /** Any variable with such a name shows that this tool is the caller. */
    marks: RegExp;
    /** The variables that hold its session's id, the best first. */
    session?: string[];
    /** The variables of one running session, which a tool that we start must not inherit. */
    transient: RegExp;
    isCloud?(env: Record<string, string>): boolean;
  };
  /** The command that reopens a session. */
  resume?(sessionId: string): string;
}

const MOMENTS = new Map<unknown, Moment>([
  ["SessionStart", "session-start"],
  ["UserPromptSubmit", "prompt"],
  ["PreToolUse", "before-call"],
  ["PostToolUse", "after-call"],
  ["PostToolUseFailure", "after-call"],
  ["SubagentStop", "subagent-end"],
  ["StopFailure", "limit"],
  ["SessionEnd", "session-end"],
]);

/** The moment of an event in the common naming, in any of its cases. An unknown one ends a turn. */
export function momentOf(event: unknown, own: Record<string, Moment> = {}): Moment {
  const name = textOf(event)?.replace(/(?:^|_)([a-z])/g, (_, first) => first.toUpperCase()) ?? "";
  return Object.hasOwn(own, name) ? own[name]! : MOMENTS.get(name) ?? "turn";
}

/** Reads the payload shape that most tools share. `own` names the moments of further events. */
export function commonFields(payload: JsonObject, own?: Record<string, Moment>): Fields {
  return {
    moment: momentOf(payload.hook_event_name, own),
    sessionId: payload.session_id ?? payload.sessionId,
    directory: payload.cwd,
    subagent: payload.agent_id,
    prompt: payload.prompt,
    callId: payload.tool_use_id,
    callName: payload.tool_name,
    callInput: payload.tool_input,
    isSuccess: /^(completed|success|succeeded|ok)$/.test(textOf(payload.status) ?? ""),
  };
}

/** The transcript that a payload names. */
export function transcriptPath(payload: JsonObject): string | undefined {
  return textOf(payload.transcript_path ?? payload.transcriptPath);
}

/** The value if it is a string with something in it. */
export function textOf(value: unknown): string | undefined {
  return typeof value === "string" && value ? value : undefined;
}
