import type { Match, Rule } from "./rule.ts";

/** One word of a shell line, with its quotes. */
const WORD = String
  .raw`(?<secret>(?:"[^"\n]{0,512}"|'[^'\n]{0,512}'|\\.|[^\s;&|<>"'\x60\\]){1,512})`;
/** The arguments between a program and one of its flags. */
const BETWEEN = String.raw`\b[^\n;&|]{0,512}?\s`;
const NAME =
  "(?:pass(?:word|wd|phrase)?|pwd|secret|token|auth|credentials?|(?:api|access|secret|private|auth)[_-]?key)";

const isLiteral = ({ value }: Match) => !/^"?\$[\w{(]|^["']?(?:\.{0,2}|~)\/|^["']{2}$/.test(value);

function argument(cues: string[], before: string, flags = ""): Rule {
  return {
    kind: "credential",
    cues,
    pattern: new RegExp(before + WORD, `dg${flags}`),
    accepts: isLiteral,
  };
}

/** Credentials given to a program as arguments or variables. Too eager for a check of code. */
export const COMMAND_LINES: Rule[] = [
  argument(
    [
      "pass",
      "pwd",
      "credential",
      "secret ",
      "secret=",
      "token ",
      "token=",
      "auth ",
      "auth=",
      "key ",
      "key=",
    ],
    String.raw`(?<![\w-])--?(?!no-)[\w.-]{0,40}?${NAME}(?:=| {1,8}(?![ -]))`,
    "i",
  ),
  argument(
    ["key=", "pass", "_pw", "secret=", "token=", "auth=", "credential", "_pat="],
    String
      .raw`\b[A-Z0-9_]{0,40}?(?:KEY|PASS(?:WORD|WD|PHRASE)?|_PWD?|SECRET|TOKEN|AUTH|CREDENTIALS?|_PAT)=(?!=)`,
  ),
  argument(["mysql", "mariadb", "7z"], String.raw`\b(?:mysql\w{0,8}|mariadb|7za?)${BETWEEN}-p`),
  argument(["sshpass"], String.raw`\bsshpass[ \t]{1,8}-p[ \t]{0,8}`),
  argument(["login", "mongo"], String.raw`\b(?:login|mongo\w{0,8})${BETWEEN}-p[ =]`),
  argument(["sqlcmd"], String.raw`\bsqlcmd${BETWEEN}-P ?`),
  argument(["redis-cli"], String.raw`\bredis-cli${BETWEEN}-a `),
  argument(
    ["config ", "configure "],
    String.raw`\bconfig(?:ure)? (?:set )?(?:--?\w{1,20} ){0,3}\S{0,200}${NAME} (?!-)`,
    "i",
  ),
  {
    kind: "password",
    cues: ["curl"],
    pattern:
      /\s(?:-[a-zA-Z]{0,6}[uU] ?|--(?:proxy-)?user[ =])["']?[^\s:"']{0,128}:(?<secret>(?<="[^"]{0,129})[^"\n]{1,256}(?="(?!\w))|(?<=\s'[^']{0,129})[^'\n]{1,256}(?='(?!\w))|\S{1,256})/dg,
    accepts: isLiteral,
  },
  {
    kind: "password",
    cues: ["-stdin", "--with-token", "sudo -s"],
    pattern:
      /\b(?:echo|printf) (?:-n )?(?<secret>[^|\n]{1,256}?) ?\|[^|\n]{0,256}(?:--password-stdin|--with-token|sudo -S)/dg,
    accepts: isLiteral,
  },
];
