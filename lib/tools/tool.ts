import type { JsonObject } from "../system/json.ts";
import type { Dialect } from "./dialect.ts";
import type { Moment } from "./event.ts";

/** One item of an agent's own plan. */
export interface Todo {
  text: string;
  /** The tool's word, such as `pending`, `in_progress` or `completed`. */
  status: string;
}

/** What was said and done in a session, without tool output. Not yet redacted. */
export interface Conversation {
  /** Oldest first. */
  prompts: string[];
  reply?: string | undefined;
  todos: Todo[];
  /** The files that the session edited: absolute, or relative to its folder. */
  edited: string[];
}

/** One hook to register. */
export interface HookSpec {
  event: string;
  moment: Moment;
  matcher?: string;
  /** The tool sends SIGTERM almost at once. */
  outliveTerm?: boolean;
  /** In the tool's own unit. */
  timeout: number;
}

/** A JSON file in which a tool looks for hooks. */
export interface HookFile {
  /** Relative to the tool's folder. */
  name: string;
  hooks: HookSpec[];
  /** Handlers stand directly under their event, not in groups. */
  flat?: boolean;
  /** The tool accepts comments; the others drop the whole file for one. */
  comments?: boolean;
  /** The tool accepts a BOM; the others drop the whole file for one. */
  bom?: boolean;
  /** The only top-level keys that the tool accepts. */
  allowedKeys?: string[];
  /** Approval belongs to a hook's position, so later hooks must not move. */
  positional?: boolean;
  /** The text of a new file; `{}` unless given. */
  blank?: string;
  /** Builds the handler, where it is not `{type, command, timeout}`. */
  handler?(command: string, spec: HookSpec): JsonObject;
}

/** One of our hooks as it stands in a file. */
export interface PlacedHook {
  event: string;
  group: number;
  position: number;
  matcher: string | undefined;
  handler: JsonObject;
}

/** Why hooks that are in place would still not run. */
export interface Obstacle {
  state: "untrusted" | "disabled";
  detail: string;
  fix: string;
  events?: string[];
}

/** Everything that we know about one coding tool. */
export interface Tool extends Dialect {
  /** Absent for a tool that only runs another's hooks. */
  setup?: {
    /** The tool's folder, honouring its override. */
    folder(): string;
    /** Wire it even if the folder does not exist yet. */
    always?: boolean;
    hookFile?: HookFile;
    /** Whole files that we write, by their path in the folder. */
    files?(options: { steps: boolean }): Record<string, string>;
    /** The moments that those files cover. */
    fileMoments?: Moment[];
    /** Where it looks for the user's skills. */
    skillFolder(): string;
    /** Its hook file can name a status line. */
    hasStatusLine?: boolean;
    /** Where its slash commands go, relative to the folder. */
    commandFolder?: string;
    /** Whether FlowDeck is installed in it and brings its own commands. */
    hasFlowDeck?(): boolean;
    findObstacle?(
      found: { settings: JsonObject; hooks: PlacedHook[]; worktree: string | undefined },
    ): Obstacle | undefined | Promise<Obstacle | undefined>;
  };
  /** Reads the payload and the transcript. The reply there can be a turn behind. */
  readConversation(payload: JsonObject): Conversation | Promise<Conversation>;
  /** The field that holds the reply in a finished turn's payload. After a failure it is the error. */
  replyField?: string;
  /** How to start it on a terminal; its program has the tool's name. */
  start?: {
    /** The arguments that submit a first prompt. */
    withPrompt(prompt: string): string[];
    /** Words in a prompt that make it send this file's text to the model at once, unasked. */
    mention?(path: string): string | undefined;
  };
}
