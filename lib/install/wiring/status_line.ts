import { asObject, type JsonObject } from "../../system/json.ts";
import { shellQuote } from "../../system/shell.ts";
import { POSIX_PROGRAM } from "./hook_command.ts";
import type { SettingsText } from "./settings_text.ts";

const OURS = /^(?:specweave|"\$HOME\/\.specweave\/bin\/specweave") statusline\b/;
const COMMAND = ["statusLine", "command"];

/** Makes Claude Code's status line ours, wrapping any other, which `setting` then remembers. */
export function wrapStatusLine(text: SettingsText, setting: JsonObject): void {
  text.expect(["statusLine"], "object");
  const previous = asObject(text.get(["statusLine"]));
  const command = previous?.command;
  const plain = `${POSIX_PROGRAM} statusline`;
  if (typeof command === "string" && OURS.test(command)) {
    if (!command.startsWith(plain)) text.replace(COMMAND, command.replace(OURS, () => plain));
    return;
  }
  setting.previousStatusLine = previous;
  if (typeof command === "string") {
    text.replace(COMMAND, `${plain} --wrap ${shellQuote(command)}`, { remember: true });
  } else if (!previous) text.add(["statusLine"], { type: "command", command: plain });
}

/** Puts the previous status line back, unless the user has replaced ours. */
export function restoreStatusLine(text: SettingsText, setting: JsonObject): void {
  const command = asObject(text.get(["statusLine"]))?.command;
  if (typeof command !== "string" || !OURS.test(command)) return;
  // The wrapped command is the newer word, and outlives a lost setting.
  const wrapped = / --wrap ((?:'[^']*'|\\'|[\w@%+=:,./-])+)$/.exec(command)?.[1]
    ?.replace(/'([^']*)'|\\(')/g, "$1$2");
  const previous = wrapped ?? asObject(setting.previousStatusLine)?.command;
  if (previous === undefined) text.remove(["statusLine"]);
  else text.putBack(COMMAND, previous);
}
