import type { Rule } from "./rule.ts";
import { looksRandom, REFERENCE } from "./values.ts";

/** Credentials in URLs and in the strings that database drivers take. */
export const CONNECTION_STRINGS: Rule[] = [
  {
    kind: "password",
    cues: ["@"],
    pattern: /:\/\/[^\s/:@"'`]{0,128}:(?<secret>[^\s/@"'`]{1,128})@(?<host>[\w.-]*)/dg,
    accepts: ({ value, groups: { host }, textKind }) =>
      !REFERENCE.test(value) &&
      (textKind === "prose" ||
        (looksRandom(value, 8) && !/^(localhost|127\.)|example/.test(host!))),
  },
];
