import { type Command, flagsOf } from "./command.ts";

type Commands = [name: string, command: Command][];

/** The commands whose argument is a checkpoint's id. */
const TAKES_ID = /^(checkpoint )?(recover|undo|show|diff|restore|prune)$/;
const ASK_FOR_IDS = "command specweave completions --ids=";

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

/** What has been typed where a path comes next, and so no id, as shell patterns. */
function beforePaths(commands: Commands): string[] {
  const flags = commands.filter(([name]) => TAKES_ID.test(name))
    .flatMap(([, { flags }]) => Object.keys(flags).filter((flag) => flags[flag]!.value));
  return ['*" -- "*', ...new Set(flags.map((flag) => `*" --${flag} "`))];
}

/** Branches of a shell `case` on the words typed so far, each followed by a space. */
function cases(commands: Commands): string {
  const names = new Set(commands.map(([name]) => name));
  const branches = [...wordsAfter(commands)].map(([typed, words]) => {
    const pattern = `"${typed && `${typed} `}"${names.has(typed) ? "*" : ""}`;
    return `    ${pattern}) offered="${words.join(" ")}"${
      TAKES_ID.test(typed) ? " takes_id=1" : ""
    } ;;`;
  });
  return [`    ${beforePaths(commands).join("|")}) ;;`, ...branches].join("\n");
}

/** The completion script for each shell. */
export const COMPLETIONS: Record<string, (commands: Commands) => string> = {
  bash: (commands) =>
    `_specweave() {
  local typed="" word offered="" takes_id="" current="\${COMP_WORDS[COMP_CWORD]}"
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do typed+="$word "; done
  case "$typed" in
${cases(commands)}
  esac
  if [[ $takes_id && $current != -* ]]; then
    offered=$(${ASK_FOR_IDS}"$current" 2>/dev/null | cut -f1)
    # Keeps the newest first, from bash 4.4 on.
    compopt -o nosort 2>/dev/null
  fi
  COMPREPLY=($(compgen -W "$offered" -- "$current"))
}
complete -o default -F _specweave specweave`,

  zsh: (commands) =>
    `#compdef specweave
_specweave() {
  local typed="" word offered="" takes_id=""
  for word in \${words[2,CURRENT-1]}; do typed+="$word "; done
  case "$typed" in
${cases(commands)}
  esac
  if [[ -n $takes_id && $words[CURRENT] != -* ]]; then
    local -a rows=(\${(f)"$(${ASK_FOR_IDS}"$words[CURRENT]" 2>/dev/null)"})
    local -a shown=(\${rows/$'\\t'/  })
    compadd -V checkpoints -l -d shown -- \${rows%%$'\\t'*}
  else
    compadd -- \${=offered} || _files
  fi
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
    const ids = commands.filter(([name]) => TAKES_ID.test(name)).map(([name]) =>
      `${after(name, " *")} -n __specweave_takes_id -f -k -a '(__specweave_ids)'`
    );
    const paths = beforePaths(commands).map((pattern) => `"${pattern.replaceAll('"', "")}"`);
    return `function __specweave_typed
  set -l words (commandline -opc) ""
  string match -q -- $argv[1] "$words[2..]"
end
function __specweave_takes_id
  for pattern in ${paths.join(" ")}
    __specweave_typed $pattern; and return 1
  end
  return 0
end
function __specweave_ids
  set -l current (commandline -ct)
  ${ASK_FOR_IDS}"$current" 2>/dev/null
end
${[...names, ...ids, ...flags].join("\n")}`;
  },
};
