import assert from "node:assert/strict";
import { runsOnlyOurs } from "../../lib/history/our_command.ts";

Deno.test("a line is wholly ours only if the rest of it writes nothing", () => {
  const isOurs = (text) => runsOnlyOurs({ id: "1", kind: "shell", text });
  const ours = [
    "specweave undo --yes",
    "cd app && ~/.specweave/bin/specweave recover 7f3a -y -- a.txt 2>&1 | tail -5; git status",
    `NO_COLOR=1 "$HOME/.specweave/bin/specweave" checkpoint restore 7f3a --yes >/dev/null`,
    String.raw`& 'C:\Users\A B\specweave.exe' pickup --remote origin`,
  ];
  const others = [
    "git reset --hard && specweave pickup",
    "git reset --hard specweave pickup",
    "specweave pickup git clean -fd",
    "specweave undo --yes; make clean",
    "specweave undo --yes > a.txt",
    "specweave undo $(rm a.txt)",
    "specweave undo --yes && echo a very long…",
    "specweave undo --dry-run",
  ];
  assert.deepEqual([...ours, ...others].filter(isOurs), ours);
});
