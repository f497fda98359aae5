// Written by `specweave auto-handoff on`, and removed by `off`.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

const MAX_TEXT = 16_384;
const MAX_MESSAGES = 200;

// `opencode run` exits without awaiting a handler, so a save must start before the first `await`.
function start(args, { cwd, input }) {
  const program = ["specweave.exe", "specweave.cmd", "specweave"]
    .map((name) => join(homedir(), ".specweave", "bin", name)).find(existsSync);
  if (!program) return;
  const shell = program.endsWith(".cmd");
  const child = spawn(shell ? `"${program}"` : program, args, {
    cwd,
    shell,
    detached: true,
    windowsHide: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  child.on("error", () => {});
  child.stdin.on("error", () => {});
  child.stdin.end(input);
  child.unref();
}

export const Specweave = ({ directory, client }) => {
  const sessions = new Map();
  const subagents = new Set();
  const edited = new Set();

  function noteMessage({ messages }, { id, role, summary }) {
    // A summary is the model's digest for compaction, not a reply.
    if (!messages.has(id) && summary !== true) messages.set(id, { role, parts: new Map() });
  }

  function notePart({ messages }, { messageID, id, type, text, synthetic }) {
    if (type !== "text" || synthetic) return;
    messages.get(messageID)?.parts.set(id, text.slice(0, MAX_TEXT));
  }

  // A reopened session has a past that no event will repeat.
  async function loadHistory(session) {
    const path = { id: session.id };
    const { data: messages = [] } = await client.session.messages({ path });
    for (const { info, parts } of messages) {
      if (session.messages.has(info.id)) continue;
      noteMessage(session, info);
      for (const part of parts) notePart(session, part);
    }
    const { data: todos } = await client.session.todo({ path });
    session.todos ??= todos;
  }

  function open(id) {
    if (!sessions.has(id)) {
      const session = { id, messages: new Map() };
      sessions.set(id, session);
      save(session, "SessionStart");
      loadHistory(session).catch(() => {});
    }
    return sessions.get(id);
  }

  function save({ id, messages, todos }, event) {
    // Ids grow with time.
    const ordered = [...messages].sort(([a], [b]) => a < b ? -1 : 1).map(([, message]) => message);
    const said = (by) =>
      ordered.filter(({ role }) => role === by)
        .map(({ parts }) => [...parts.values()].join("\n")).filter(Boolean);
    const prompts = said("user");
    prompts.splice(1, Math.max(0, prompts.length - MAX_MESSAGES));
    const input = JSON.stringify({
      tool: "opencode",
      hook_event_name: event,
      session_id: id,
      cwd: directory,
      prompts,
      reply: said("assistant").at(-1),
      todos,
      edited: [...edited],
    });
    start(event === "StopFailure" ? ["usage-guard", "--limit-hit"] : ["usage-guard"], { input });
  }

  function handle({ type, properties: { info, part, file, todos, sessionID } }) {
    if (type === "file.edited") edited.add(file);
    if (type.startsWith("session.") && info?.parentID) subagents.add(info.id);
    const id = sessionID ?? part?.sessionID ?? info?.sessionID ?? info?.id;
    if (type === "session.idle" && existsSync(join(homedir(), ".fd-plan"))) {
      start(["fd-checkpoint"], { cwd: directory });
    }
    if (!id || subagents.has(id)) return;
    if (type === "session.created") open(id);
    if (type === "session.deleted") sessions.delete(id);
    if (type === "message.updated") noteMessage(open(id), info);
    if (type === "message.part.updated") notePart(open(id), part);
    if (type === "todo.updated") open(id).todos = todos;
    if (type === "session.idle") save(open(id), "Stop");
    if (type === "session.error") save(open(id), "StopFailure");
  }

  return Promise.resolve({
    event({ event }) {
      try {
        handle(event);
      } catch {
        // A checkpoint must never disturb the session.
      }
      return Promise.resolve();
    },
  });
};
