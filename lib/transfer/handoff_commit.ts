// A handoff is one commit on top of HEAD, in SpecWeave's format. Its tree is the files; its message
// holds the document and the staged state, so that neither arrives as an edit.
import type { GitPath } from "../git/git_path.ts";
import type { IndexEntry } from "../git/index_file.ts";
import { oneLine } from "../system/text.ts";
import { attachmentIn } from "./attachment.ts";

/** What a handoff's message says. When read from a remote, none of it can be trusted. */
export interface HandoffMessage {
  by: string;
  at: string;
  /** `null` for a detached HEAD. */
  branch: string | null;
  increment?: string | undefined;
  /** All the notes on one line, which is what SpecWeave prints. */
  reason?: string | undefined;
  /** How many commits it brings; SpecWeave does not say. */
  unpushed?: number | undefined;
  /** The handoff that this one carries on from. */
  replaces?: string | undefined;
  /** SpecWeave's own handoffs have none. */
  document?: string | undefined;
  /** The index's entries where they differ from HEAD. */
  staged: Map<GitPath, IndexEntry[]>;
  intentToAdd: GitPath[];
  /** The blob of each planning file, by its name. */
  plan: Map<GitPath, string>;
}

/** A handoff as it was fetched. */
export interface Handoff extends HandoffMessage {
  commit: string;
  /** The HEAD that was handed off; `null` before the first commit. */
  base: string | null;
  /** The planning files, and the staged content that no file has any more. */
  attachment: string | undefined;
}

/** The branch that points to the newest handoff. */
export const POINTER_BRANCH = "specweave-handoff";

const SUBJECT = "SpecWeave handoff from ";
const MAX_REASON_LENGTH = 8000;
const PLAN_FILE = /^([0-9a-f]{40}|[0-9a-f]{64}) (\S+)$/;
const STAGED = /^(?:(1[026]0(?:644|755|000)) ([0-9a-f]{40}|[0-9a-f]{64}) ([0-3])|removed) (\S+)$/;

/** The commit message. `unborn` says that the parent is not a HEAD. */
export function formatMessage(message: HandoffMessage, { unborn }: { unborn: boolean }): string {
  const staged = [...message.staged].flatMap(([path, entries]) =>
    entries.length === 0
      ? [`removed ${encodePath(path)}`]
      : entries.map(({ mode, oid, stage }) => `${mode} ${oid} ${stage ?? 0} ${encodePath(path)}`)
  );
  const trailers = {
    "Branch": [message.branch],
    "By": [oneLine(message.by)],
    "At": [message.at],
    "Increment": [message.increment && oneLine(message.increment)],
    "Reason": [message.reason && oneLine(message.reason, MAX_REASON_LENGTH)],
    "Replaces": [message.replaces],
    "Unpushed": [message.unpushed?.toString()],
    "Unborn": [unborn && "true"],
    "Staged": staged,
    "Intent-To-Add": message.intentToAdd.map(encodePath),
    "Plan": Array.from(message.plan, ([name, oid]) => `${oid} ${encodePath(name)}`),
  };
  const lines = Object.entries(trailers)
    .flatMap(([name, values]) =>
      values.filter(Boolean).map((value) => `Handoff-${name}: ${value}\n`)
    );
  return `${SUBJECT}${oneLine(message.by)}\n\n${message.document}\n${lines.join("")}`;
}

/** Reads a raw commit; `undefined` if it is not a handoff, such as on a user's own `wip/` branch. */
export function parseHandoff(commit: string, raw: string): Handoff | undefined {
  const [headers = "", subject = "", ...paragraphs] = raw.trimEnd().split("\n\n");
  const trailers = Map.groupBy(
    paragraphs.pop()?.matchAll(/^Handoff-([\w-]+): (.*)$/gm) ?? [],
    ([, name]) => name,
  );
  const all = (name: string) => trailers.get(name)?.map(([, , value]) => value!) ?? [];
  const [by] = all("By");
  if (!subject.startsWith("SpecWeave handoff") || by === undefined) return;
  const staged = new Map<GitPath, IndexEntry[]>();
  for (const line of all("Staged")) {
    const [, mode, oid, stage, path = ""] = STAGED.exec(line) ?? [];
    const entries = staged.getOrInsert(decodePath(path), []);
    if (mode) entries.push({ mode, oid: oid!, stage: Number(stage) || undefined });
  }
  const plan = all("Plan").map((line) => PLAN_FILE.exec(line)).filter((match) => match !== null);
  return {
    commit,
    attachment: attachmentIn(headers),
    plan: new Map(plan.map(([, oid, name]) => [decodePath(name!), oid!])),
    unpushed: all("Unpushed").map(Number)[0],
    base: all("Unborn").length > 0 ? null : /^parent (\w+)$/m.exec(headers)?.[1] ?? null,
    by: oneLine(by, 80),
    at: new Date(Date.parse(all("At")[0] ?? "") || 0).toISOString(),
    branch: all("Branch")[0] ?? null,
    increment: all("Increment")[0],
    reason: all("Reason")[0],
    replaces: all("Replaces")[0],
    document: paragraphs.length > 0 ? `${paragraphs.join("\n\n")}\n` : undefined,
    staged,
    intentToAdd: all("Intent-To-Add").map(decodePath),
  };
}

function encodePath(path: GitPath): string {
  return path.replace(
    /[^!-$&-~]/g,
    (byte) => `%${byte.charCodeAt(0).toString(16).padStart(2, "0")}`,
  );
}

function decodePath(text: string): GitPath {
  return text.replace(/%([0-9a-f]{2})/g, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
}
