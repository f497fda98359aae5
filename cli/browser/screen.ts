import { emitKeypressEvents, type Interface, type Key } from "node:readline";
import { writeAll } from "../write_all.ts";

// The other screen, without a cursor, and without wrapping in case a terminal measures text otherwise.
const ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l";
const LEAVE = "\x1b[?7h\x1b[?25h\x1b[?1049l";
/** How long Esc waits to see whether it begins another key's sequence. */
const ESCAPE_WAIT = 50;

interface Listeners {
  /** A key is a character, or a name such as `Up`, `Shift-Up`, `Enter` or `^R`. */
  onKey(key: string): void;
  onResize(): void;
}

/** Takes over the terminal until the result is disposed of. It is drawn on through stderr. */
export function takeScreen({ onKey, onResize }: Listeners): Disposable {
  const { stdin, stderr } = process;
  const onKeypress = (text: string | undefined, key: Key) => onKey(nameOf(text, key));
  const onEnd = () => onKey("^C");
  emitKeypressEvents(stdin, { escapeCodeTimeout: ESCAPE_WAIT } as unknown as Interface);
  stdin.setRawMode(true);
  stdin.on("keypress", onKeypress).on("end", onEnd).resume();
  stderr.on("resize", onResize);
  writeAll(Deno.stderr, ENTER);
  return {
    [Symbol.dispose]() {
      stderr.off("resize", onResize);
      stdin.off("keypress", onKeypress).off("end", onEnd).pause();
      stdin.setRawMode(false);
      writeAll(Deno.stderr, LEAVE);
    },
  };
}

function nameOf(text: string | undefined, { name = "", ctrl, shift }: Key): string {
  if (text && !/\p{Cc}/u.test(text)) return text;
  if (name === "return") return "Enter";
  if (name.length === 1) return `${ctrl ? "^" : "Alt-"}${name.toUpperCase()}`;
  return `${shift ? "Shift-" : ""}${name.charAt(0).toUpperCase()}${name.slice(1)}`;
}
