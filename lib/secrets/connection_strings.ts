import type { Match, Rule } from "./rule.ts";
import { EXPRESSION, isPassword, isToken, looksRandom, REFERENCE } from "./values.ts";

/** Another setting of ADO.NET, ODBC, JDBC, libpq or Azure. */
const OTHER_SETTING =
  /\b(?:server|data source|host|uid|user(?: ?id|name)?|database(?:name)?|dbname|initial catalog|driver|dsn|provider|endpoint|accountname|ssl|abortconnect) ?=|jdbc:/i;
const REACH = 300;

/** Credentials in URLs and in the strings that database drivers take. */
export const CONNECTION_STRINGS: Rule[] = [
  {
    kind: "password",
    cues: ["://"],
    pattern: /:\/\/[^\s/:@"'`]{0,128}:(?<secret>[^\s/@"'`]{1,128})@(?<host>[\w.-]*)/dg,
    accepts: ({ value, groups: { host }, textKind }) =>
      !REFERENCE.test(value) &&
      (textKind === "prose" ||
        (looksRandom(value, 8) && !/^(localhost|127\.)|example/.test(host!))),
  },
  {
    kind: "password",
    cues: ["password=", "password =", "pwd=", "pwd =", "accountkey=", "accesskey="],
    pattern:
      /(?:;[ \t]?|["'`]|(?<=[\w'] )(?=password=)|,(?=password=))(?:password|pwd|accountkey|sharedaccesskey) ?= ?(?<secret>\{[^}\n]{1,128}\}|'[^'\n]{1,128}'|"[^"\n]{1,128}"(?=;)|[^\s;"'`]{1,128})/dgi,
    accepts: isInConnectionString,
  },
  {
    kind: "password",
    cues: ["password=", "passwd=", "pwd=", "pass="],
    pattern:
      /(?:[?&]|&amp;)[\w.-]{0,32}?(?:password|passwd|pwd|(?<![a-z])pass)=(?<secret>[^\s&#;"'`<>\\)]{1,128})/dgi,
    accepts: (match) => isAfterQuery(match) && isPassword(match),
  },
  {
    kind: "credential",
    cues: ["secret=", "token=", "key=", "sig="],
    pattern:
      /(?:[?&]|&amp;)(?:(?:client_|app_?)?secret|(?:access|auth|private|refresh)_?token|api[_-]?key|sig)=(?<secret>[\w%+/=.~-]{1,512})/dgi,
    accepts: (match) => isAfterQuery(match) && isToken(match),
  },
  {
    // Oracle's `user/password@host`, and the `user:password@tcp(host)` of Go's MySQL driver.
    kind: "password",
    cues: ["jdbc:oracle:", "@tcp("],
    pattern:
      /(?:jdbc:oracle:\w{1,8}:\w{1,64}\/|\w:(?=[^\s@"']{1,128}@tcp\())(?<secret>[^\s@"']{1,128})@/dg,
    accepts: isPassword,
  },
];

function isInConnectionString(match: Match): boolean {
  const { text, start, value } = match;
  const line = text.slice(Math.max(0, start - REACH), start).split("\n").at(-1)! +
    text.slice(start, start + REACH).split("\n")[0]!;
  // Quotes and ODBC's braces allow a `;`. A name in braces is a template's, and `"+name+"` is code.
  const inner = /^\{\w*[^\w.[\]'"()}].*\}$|^(["'])[^+].*\1$/.test(value)
    ? value.slice(1, -1)
    : value;
  const isCode = EXPRESSION.test(inner) && !/\d/.test(inner) ||
    /^["']|^[\w.]+[,)]/.test(inner) && !looksRandom(inner.split(",")[0]!, 8);
  return OTHER_SETTING.test(line) && !isCode && isPassword({ ...match, value: inner });
}

/** Minified code has `a&&b.password=c` too. */
function isAfterQuery({ text, start }: Match): boolean {
  const word = text.slice(Math.max(0, start - REACH), start).split(/[\s"'`()]/).at(-1)!;
  return /^[^?]*[/:][^?]*\?|^[?&]/.test(word) && !word.includes("&&");
}
