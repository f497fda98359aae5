import { displayPath, type GitPath } from "../git/git_path.ts";
import { IS_WINDOWS } from "../system/home.ts";
import { listSome } from "../system/text.ts";
import type { Handoff } from "./handoff_commit.ts";
import { refusal, untrusted } from "./refusal.ts";

const OUT_OF_BOUNDS = /^(\.{0,2}|(\.git|git~1)[. ]*(:.*)?)$/i;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com[1-9]|lpt[0-9]|conin\$|conout\$) *(\.|$)/i;
const WINDOWS_CHARACTER = /[^ -\xff]|[<>:"\\|?*]|[. ]$/;

/** Refuses paths that cannot be written here. Git would too, but only after writing others. */
export function checkPaths(
  handoff: Handoff,
  { paths, onWindows = IS_WINDOWS }: { paths: GitPath[]; onWindows?: boolean },
): void {
  const unsafe = paths.find((path) =>
    /[\0\u0100-\uffff]/.test(path) || path.split(/[/\\]/).some((name) => OUT_OF_BOUNDS.test(name))
  );
  if (unsafe !== undefined) throw untrusted(handoff, `it holds the path "${displayPath(unsafe)}"`);
  const impossible = !onWindows
    ? []
    : paths.filter((path) =>
      path.split("/").some((name) => WINDOWS_DEVICE.test(name) || WINDOWS_CHARACTER.test(name))
    );
  if (impossible.length === 0) return;
  throw refusal(handoff, {
    cause: `Windows cannot have a file named ${listSome(impossible.map(displayPath))}`,
    hint: "Ask the sender to rename it and hand off again, or pick up in WSL",
  });
}
