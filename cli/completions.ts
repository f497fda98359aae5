import { type Command, flagsOf } from "./command.ts";

type Commands = [name: string, command: Command][];

/** The words that can follow each run of command words, starting from none. */
function wordsAfter(commands: Commands): Map<string, string[]> {
  const words = new Map<string, string[]>([["", ["--help", "--version"]]]);
  for (const [name, command] of commands) {
    const parts = name.split(" ");
    parts.forEach((part, at) => {
      const siblings = words.getOrInsert(parts.slice(0, at).join(" "), []);
      if (!siblings.includes(part)) siblings.push(part);
    });
    words.set(name, Object.keys(flagsOf(command)).map((flag) => `--${flag}`));
  }
  return words;
}

/** Branches of a shell `case` on the words typed so far, each followed by a space. */
function cases(commands: Commands): string {
  const names = new Set(commands.map(([name]) => name));
  return [...wordsAfter(commands)].map(([typed, words]) =>
    `    "${typed && `${typed} `}"${names.has(typed) ? "*" : ""}) offered="${words.join(" ")}" ;;`
  ).join("\n");
}

/** The completion script for each shell. */
export const COMPLETIONS: Record<string, (commands: Commands) => string> = {
  bash: (commands) =>
    `_specweave() {
  local typed="" word offered=""
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do typed+="$word "; done
  case "$typed" in
${cases(commands)}
  esac
  COMPREPLY=($(compgen -W "$offered" -- "\${COMP_WORDS[COMP_CWORD]}"))
}
complete -o default -F _specweave specweave`,

  zsh: (commands) =>
    `#compdef specweave
_specweave() {
  local typed="" word offered=""
  for word in \${words[2,CURRENT-1]}; do typed+="$word "; done
  case "$typed" in
${cases(commands)}
  esac
  compadd -- \${=offered} || _files
}
compdef _specweave specweave`,

  fish(commands) {
    const quote = (text: string) => `'${text.replace(/['\\]/g, "\\$&")}'`;
    const after = (typed: string, more = "") =>
      `complete -c specweave -n ${quote(`__specweave_typed "${typed}${more}"`)}`;
    const summaries = new Map(
      commands.map(([name, { summary }]) => [name, ` -d ${quote(summary)}`]),
    );
    const names = [...wordsAfter(commands)].filter(([typed]) => !summaries.has(typed)).flatMap((
      [typed, words],
    ) =>
      words.map((word) =>
        `${after(typed && `${typed} `)} -f -a ${word}${
          summaries.get(`${typed} ${word}`.trim()) ?? ""
        }`
      )
    );
    const flags = commands.flatMap(([name, command]) =>
      Object.entries(flagsOf(command)).map(([flag, { value, help }]) =>
        `${after(name, " *")} -l ${flag}${value ? " -r" : ""} -d ${quote(help)}`
      )
    );
    return `function __specweave_typed
  set -l words (commandline -opc) ""
  string match -q -- $argv[1] "$words[2..]"
end
${[...names, ...flags].join("\n")}`;
  },
};
