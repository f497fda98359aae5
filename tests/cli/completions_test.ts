import assert from "node:assert/strict";
import { has, test } from "../support/machine.ts";

const words = (line) => line.replace(/ $/, " ''");

/** For each shell: how to load the script, and how to print on one line what it offers. */
const SHELLS = {
  bash: {
    load: 'eval "$(specweave completions bash)"',
    offer: (line) =>
      `COMP_WORDS=(${
        words(line)
      }); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _specweave; echo "\${COMPREPLY[@]}"`,
  },
  zsh: {
    load:
      'compdef() {}; compadd() { shift $@[(i)--]; echo ${(M)@:#$words[-1]*} }; eval "$(specweave completions zsh)"',
    offer: (line) => `words=(${words(line)}); CURRENT=$#words; _specweave`,
  },
  fish: {
    load: "specweave completions fish | source",
    offer: (line) => `echo (complete -C '${line}' | cut -f1 | grep -v -e fd- -e '\\.txt')`,
  },
};

for (const [shell, { load, offer }] of Object.entries(SHELLS)) {
  test(`${shell} completes commands, flags and ids`, { needs: has(shell) }, async (machine) => {
    const ids = [];
    for (const text of ["one", "two"]) {
      machine.write("a.txt", text);
      ids.unshift((await machine.save()).id);
    }
    const expected = {
      "chec": "checkpoint",
      "sav": "save",
      "checkpoint res": "restore",
      "restore 7f --dry": "--dry-run",
      "recover ": ids.join(" "),
      [`checkpoint diff --turn ${ids[1].slice(0, 8)}`]: ids[1],
      "restore -- ": "",
      "restore --to ": "",
    };
    const script = [load, ...Object.keys(expected).map((line) => offer(`specweave ${line}`))];
    const { stdout, stderr } = await machine.spawn([shell, "-c", script.join("\n")]);
    assert.deepEqual(stdout.split("\n").slice(0, -1), Object.values(expected), stderr);
  });
}
