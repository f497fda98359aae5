// Settings files in every formatting that a person or a program might leave.
import * as fc from "fast-check";

const theirs = fc.record({
  hooks: fc.constant([{ type: "command", command: "echo // done" }]),
  matcher: fc.constant("rate_limit"),
}, { requiredKeys: ["hooks"] });
const groups = fc.array(theirs, { maxLength: 2 });
const optional = (shape) => fc.record(shape, { requiredKeys: [] });
const settings = optional({
  model: fc.constantFrom("opus", 'é "quoted" \\'),
  hooks: optional({ Stop: groups, StopFailure: groups, AfterAgent: groups, PreToolUse: groups }),
  statusLine: fc.record({
    type: fc.constant("command"),
    command: fc.constantFrom("line.sh", "echo 'it''s' \"$&\" é"),
  }),
  permissions: fc.constant({ deny: ["Bash(rm *)"] }),
});

const TOKEN = /"(?:[^"\\]|\\.)*"|[^\s"]/g;

export function settingsFile({ comments }) {
  const gap = fc.constantFrom(
    "",
    "",
    " ",
    "\n",
    "\n  ",
    "\t",
    " \n\n",
    ...comments ? [" // note\n", "/* a, b */", "\n// own line\n"] : [],
  );
  const tidy = fc.tuple(settings, fc.constantFrom(0, 1, 2, 4, "\t")).map(([value, indent]) =>
    JSON.stringify(value, null, indent)
  );
  const untidy = fc.tuple(settings, fc.array(gap, { minLength: 7, maxLength: 13 })).map((
    [value, gaps],
  ) =>
    JSON.stringify(value).match(TOKEN).map((token, at) =>
      gaps[at % gaps.length] + token.replace("é", "\\u00e9")
    ).join("")
  );
  const body = fc.oneof(
    { weight: 5, arbitrary: tidy },
    { weight: 5, arbitrary: untidy },
    fc.constantFrom("", " \n"),
  );
  return fc.tuple(fc.constantFrom("", "", "\uFEFF"), body, gap, fc.constantFrom("\n", "\r\n"))
    .map(([bom, text, tail, end]) => (bom + text + tail).replaceAll("\n", end));
}
