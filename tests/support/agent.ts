// A scripted Claude Code: it runs the hooks that `on` has installed, around real work.
import assert from "node:assert/strict";
import { WINDOWS } from "./machine.ts";

/** Turns the hooks on with default settings, and gives a session. */
export async function startAgent(machine, options = {}) {
  if (!machine.exists("~/.claude/settings.json")) await machine.ok("auto-handoff on");
  return new Agent(machine, options);
}

export class Agent {
  #calls = 0;

  /** With `quick`, the hooks that only start a worker after a call are left out. */
  constructor(machine, { session = "s-1", cwd = ".", subagent = undefined, quick = false } = {}) {
    Object.assign(this, { machine, session, cwd: machine.path(cwd), subagent, quick });
  }

  /** The same session, at work in another folder as a subagent. */
  delegate(cwd) {
    return new Agent(this.machine, { session: this.session, cwd, subagent: "helper" });
  }

  /** Runs an event's hooks, which must be silent and succeed. */
  async fire(event, fields = {}) {
    const { machine, session, cwd, subagent } = this;
    const input = JSON.stringify({
      session_id: session,
      cwd,
      hook_event_name: event,
      agent_id: subagent,
      ...fields,
    });
    const subject = fields.tool_name ?? fields.error ?? "";
    for (
      const { matcher, hooks } of machine.readJson("~/.claude/settings.json").hooks[event] ?? []
    ) {
      if (matcher && !new RegExp(matcher).test(subject)) continue;
      const shell = WINDOWS ? ["powershell", "-NoProfile", "-Command"] : ["/bin/sh", "-c"];
      const result = await machine.spawn([...shell, hooks[0].command], {
        input,
        cwd: machine.root,
      });
      assert.deepEqual(result, { code: 0, stdout: "", stderr: "" });
    }
  }

  /** One whole turn. */
  async turn(prompt, work) {
    await this.fire("UserPromptSubmit", { prompt });
    await work(this);
    await this.fire("Stop");
    await this.machine.settle();
  }

  async call(tool_name, tool_input, work) {
    const fields = { tool_name, tool_input, tool_use_id: `call-${this.subagent}-${this.#calls++}` };
    await this.fire("PreToolUse", fields);
    await work();
    if (!this.quick) await this.fire("PostToolUse", fields);
  }

  shell(command) {
    return this.call("Bash", { command }, () => this.machine.sh(command, { cwd: this.cwd }));
  }

  write(name, content) {
    const file_path = this.#pathOf(name);
    return this.call("Write", { file_path, content }, () => this.machine.write(file_path, content));
  }

  edit(name, old_string, new_string) {
    const file_path = this.#pathOf(name);
    const edit = () =>
      this.machine.write(file_path, this.machine.read(file_path).replace(old_string, new_string));
    return this.call("Edit", { file_path, old_string, new_string }, edit);
  }

  #pathOf(name) {
    return this.machine.path(/^[~/]/.test(name) ? name : `${this.cwd}/${name}`);
  }
}

/** So many lines that differ from each other, and from those with another word. */
export function lines(word, count) {
  return Array.from({ length: count }, (_, at) => `${word}_${at} = make_${word}(${word}${at});\n`)
    .join("");
}

/** Runs a bare `recover --yes`, and gives its output and the command that reverses it. */
export async function recover(machine, options = {}) {
  const output = await machine.ok("recover --yes", options);
  return { output, reversal: /To undo: (.*)/.exec(output)[1] };
}
