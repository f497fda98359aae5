// Written by `specweave auto-handoff on`, and removed by `off`.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import process from "node:process";

// `on` fills these in.
const STEPS = true;
const READERS = [];

/** A little over the hook's own cap, in milliseconds. */
const MAX_WAIT = 4000;
const MAX_TEXT = 16_384;
const MAX_MESSAGES = 200;

// `opencode run` exits without awaiting a handler, so a save must start before the first `await`.
function start(args, { cwd, input, isLast = false }) {
  const program = ["specweave.exe", "specweave.cmd", "specweave"]
    .map((name) => join(homedir(), ".specweave", "bin", name)).find(existsSync);
  if (!program) return;
  const shell = program.endsWith(".cmd");
  const child = spawn(shell ? `"${program}"` : program, args, {
    cwd,
    shell,
    // On Windows, whatever a detached process starts opens a window. Only a hook that hands its
    // save to a worker, with no shell in between, starts nothing of that kind.
    detached: process.platform !== "win32" || (isLast && !shell),
    windowsHide: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  child.on("error", () => {});
  child.stdin.on("error", () => {});
  child.stdin.end(input);
  child.unref();
  return child;
}

/** Waits for the hook that `begin` starts. OpenCode fails the call if we throw, so nothing does. */
function waitFor(begin) {
  let timer;
  return new Promise((resolve) => {
    timer = setTimeout(resolve, MAX_WAIT);
    const child = begin();
    if (child) child.on("exit", resolve).on("error", resolve);
    else resolve();
  }).catch(() => {}).finally(() => clearTimeout(timer));
}

export const Specweave = ({ directory, client }) => {
  const sessions = new Map();
  const parents = new Map();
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
    fire(id, event, { prompts, reply: said("assistant").at(-1), todos, edited: [...edited] });
  }

  // A subagent's events count towards the session that the user started.
  function fire(id, event, fields) {
    let root = id;
    while (parents.has(root)) root = parents.get(root);
    const input = JSON.stringify({
      tool: "opencode",
      hook_event_name: event,
      session_id: root,
      agent_id: root === id ? undefined : id,
      cwd: directory,
      ...fields,
    });
    return start(["usage-guard", ...event === "StopFailure" ? ["--limit-hit"] : []], {
      input,
      isLast: event.startsWith("Stop"),
    });
  }

  function fireForCall({ sessionID, callID, tool }, event, args) {
    if (!STEPS || READERS.includes(tool)) return;
    return fire(sessionID, event, { tool_use_id: callID, tool_name: tool, tool_input: args });
  }

  function fireForPrompt({ sessionID }, { parts }) {
    const typed = parts.filter(({ type, synthetic }) => type === "text" && !synthetic);
    const prompt = typed.map(({ text }) => text).join("\n").slice(0, MAX_TEXT);
    return fire(sessionID, "UserPromptSubmit", { prompt });
  }

  function handle({ type, properties: { info, part, file, todos, sessionID, error } }) {
    if (type === "file.edited") edited.add(file);
    if (type.startsWith("session.") && info?.parentID) parents.set(info.id, info.parentID);
    const id = sessionID ?? part?.sessionID ?? info?.sessionID ?? info?.id;
    if (
      type === "session.idle" &&
      existsSync(process.env.FLOWDECK_PLAN_DIR || join(homedir(), ".fd-plan"))
    ) {
      start(["fd-checkpoint"], { cwd: directory });
    }
    if (type === "session.idle" && parents.has(id)) fire(id, "SubagentStop");
    if (!id || parents.has(id)) return;
    if (type === "session.created") open(id);
    if (type === "session.deleted") sessions.delete(id);
    if (type === "message.updated") noteMessage(open(id), info);
    if (type === "message.part.updated") notePart(open(id), part);
    if (type === "todo.updated") open(id).todos = todos;
    if (type === "session.idle") save(open(id), "Stop");
    if (type === "session.error") {
      save(open(id), error?.name === "MessageAbortedError" ? "Interrupt" : "StopFailure");
    }
  }

  return Promise.resolve({
    "chat.message": (input, output) => waitFor(() => fireForPrompt(input, output)),
    "tool.execute.before": (input, output) =>
      waitFor(() => fireForCall(input, "PreToolUse", output.args)),
    // Nothing waits for the save after a call.
    "tool.execute.after": (input) =>
      waitFor(() => void fireForCall(input, "PostToolUse", input.args)),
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
