// Random work on a checkout, as shell scripts.
import * as fc from "fast-check";
import { LINUX, WINDOWS } from "./machine.ts";

/** In bash's `$'…'` form. Some are folders of others, so files turn into folders and back. */
const PATHS = [
  ...[
    "a.txt",
    "b.txt",
    "src",
    "src/main.c",
    "src/lib",
    "src/lib/deep.c",
    "with space.txt",
    "-dash",
    "日本語.md",
  ],
  ...WINDOWS ? [] : ['quo"te\\\\.txt', "new\\nline", "*.glob", ":colon", "tab\\there"],
  ...LINUX ? ["caf\\xe9.txt", "d\\xff", "d\\xff/inner"] : [],
];

const path = fc.constantFrom(...PATHS).map((name) => `$'./${name}'`);
const escaped = (bytes) =>
  Array.from(bytes, (byte) => `\\x${byte.toString(16).padStart(2, "0")}`).join("");
const content = fc.oneof(
  fc.constantFrom(
    "",
    "a\\n",
    "no newline",
    "one\\r\\ntwo\\r\\n",
    "mixed\\r\\nends\\n",
    "caf\\xe9\\n",
    "\\xef\\xbb\\xbfbom\\n",
    "trailing  \\n\\n\\n",
  ),
  fc.uint8Array({ maxLength: 200 }).map(escaped),
  fc.array(fc.constantFrom("x", "y", "z", ""), { maxLength: 20 }).map((lines) => lines.join("\\n")),
);

const HELPERS = `export GIT_LITERAL_PATHSPECS=1
room() { local d="\${1%/*}"; while [ "$d" != . ]; do [ -d "$d" ] && [ ! -L "$d" ] || rm -f "$d" 2>/dev/null || true; d="\${d%/*}"; done; rm -rf "$1"; mkdir -p "\${1%/*}"; }`;

const write = fc.tuple(path, content).map(([to, bytes]) =>
  `room ${to}; printf '%b' '${bytes}' > ${to}`
);
const edit = fc.oneof(
  { weight: 6, arbitrary: write },
  { weight: 2, arbitrary: path.map((to) => `rm -rf ${to} 2>/dev/null || true`) },
  { weight: 3, arbitrary: path.map((to) => `git add -A -- ${to} 2>/dev/null || true`) },
  path.map((to) => `git rm -qrf --cached -- ${to} 2>/dev/null || true`),
  fc.constant("git add -A"),
  ...WINDOWS ? [] : [
    path.map((to) => `if [ -f ${to} ] && [ ! -L ${to} ]; then chmod +x ${to}; fi`),
    fc.tuple(path, fc.constantFrom("nowhere", "../out")).map(([to, target]) =>
      `room ${to}; ln -s ${target} ${to}`
    ),
  ],
);

const script = (lines) => [HELPERS, ...lines].join("\n");

/** Files for a first commit. */
export const files = fc.array(write, { minLength: 2, maxLength: 8 }).map(script);

/** Staged and unstaged edits. */
export const edits = fc.array(edit, { minLength: 3, maxLength: 14, size: "max" }).map(script);

/** Commits, perhaps on a new branch, and edits on top. */
export const work = fc.tuple(fc.boolean(), fc.array(edits, { maxLength: 2 }), edits).map((
  [branches, commits, last],
) =>
  [
    branches ? "git switch -qc feature/x 2>/dev/null || true" : "",
    ...commits.map((made) => `${made}\ngit add -A; git commit -q --allow-empty -m "work $RANDOM"`),
    last,
  ].join("\n")
);
