import { shellQuote } from "../../lib/system/shell.ts";
import { printable } from "../../lib/system/text.ts";
import { sleep } from "../support/machine.ts";

/** Full-screen programs wait for a terminal's answers to these. */
const ANSWERS = { "\x1b[6n": "\x1b[1;1R", "\x1b[c": "\x1b[?62c" };

/** Runs a command on a terminal of its own, until the machine is disposed of. */
export function openTerminal(machine, argv) {
  const child = new Deno.Command("script", {
    args: ["-qfc", `stty rows 50 cols 160; ${argv.map(shellQuote).join(" ")}`, "/dev/null"],
    cwd: machine.cwd,
    clearEnv: true,
    env: { ...machine.env, TERM: "xterm-256color", SHELL: "/bin/bash" },
    stdin: "piped",
    stdout: "piped",
    stderr: "null",
  }).spawn();
  const keyboard = child.stdin.getWriter();
  const type = (keys) => keyboard.write(new TextEncoder().encode(keys));
  let output = "";
  (async () => {
    for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) {
      output += text;
      for (const [question, answer] of Object.entries(ANSWERS)) {
        if (text.includes(question)) {
          type(answer).catch(() => {});
        }
      }
    }
  })();
  // Programs move the cursor in place of printing spaces.
  const shown = () => printable(output).replace(/\s+/g, "");
  return {
    type,
    /** Picks from a menu. A program can drop a key that comes just as it has drawn one. */
    async choose(text, key) {
      await this.shows(text);
      await sleep(500);
      for (let tries = 0, before = shown(); tries < 100 && shown() === before; tries++) {
        if (tries % 25 === 0) await type(key);
        await sleep(100);
      }
    },
    /** Waits until a text has been shown. */
    async shows(text) {
      for (let tries = 0; tries < 400; tries++) {
        if (shown().includes(text.replaceAll(" ", ""))) return;
        await sleep(100);
      }
      throw new Error(`The terminal never showed "${text}":\n${shown().slice(-1500)}`);
    },
  };
}
