import assert from "node:assert/strict";
import * as fc from "fast-check";
import { walkFiles } from "../../lib/system/files.ts";
import { parseLine } from "../../lib/tools/shell/parse_line.ts";
import { WINDOWS } from "../support/machine.ts";
import { seeded } from "../support/property.ts";
import { scratch } from "./scratch.ts";

const isReadOnly = (line, options) => parseLine(line, { directory: "/", ...options }).isReadOnly;
const lines = (text) => text.trim().split("\n").map((line) => line.trim().replaceAll("⏎", "\n"));

const READERS = lines(String.raw`
  git log -3 | head
  git --no-pager -C sub diff --stat HEAD~1 -- a.txt
  git status --short && git branch --show-current; git stash list
  sed -n '1,200p' a.txt
  sed -n -e '/^a[0-9]/,$p' a.txt | sed 's/a/b/g'
  nl -ba a.txt | sed -n '10,20p;30p'
  rg -n --glob '*.ts' "a|b > c" sub 2>/dev/null
  grep -rn -A3 'rm -rf $(x)' . 2>&1 | sort -k2,2n | uniq -c
  cd sub && ls -la *.txt⏎cat c.txt # rm a.txt
  find . -name '*.txt' -not -path './.git/*' -mtime -1 | wc -l
  (LC_ALL=C sort < a.txt) >/dev/null
  cat <<'EOF'⏎$(rm a.txt)⏎EOF
  echo --- && tail -n 5 a.txt`);

const WRITERS = lines(String.raw`
  ls⏎rm a.txt
  ls # note⏎rm a.txt
  ls & rm a.txt
  echo a#b; rm a.txt
  cat a.txt > b.txt
  cat a.txt >> b.txt
  ls >& b.txt
  ls 2>b.txt
  { ls; } > b.txt
  cat <> new.txt
  cat <<EOF⏎$(rm a.txt)⏎EOF
  cat <<'EOF'⏎text⏎EOF⏎rm a.txt
  echo "$(rm a.txt)"
  echo ${"`rm a.txt`"}
  cat <(rm a.txt)
  ls $FLAGS
  sed -i s/a/b/ a.txt
  sed -n 'w b.txt' a.txt
  sed -n '1p;w b.txt' a.txt
  sed 's/a/b/w b.txt' a.txt
  sed -n -e p -e '1e rm a.txt' a.txt
  sed -n p *
  sort -o b.txt a.txt
  sort -ro b.txt a.txt
  sort --out=b.txt a.txt
  sort {-o,b.txt} a.txt
  uniq a.txt b.txt
  find . -name a.txt -delete
  find . -name a.txt -exec rm {} +
  find . -fprint b.txt
  rg --pre rm a
  tee b.txt
  git stash
  git branch new
  git -c core.fsmonitor='rm a.txt' status
  git diff --output=b.txt
  git grep -Orm a
  GIT_EXTERNAL_DIFF=rm git diff
  ./ls
  ls --unknown
  ls 'unclosed
  constructor
  specweave recover --yes
  ~/.specweave/bin/specweave undo --yes`);

Deno.test("known readers with known flags are passed over", () => {
  assert.deepEqual(READERS.filter((line) => !isReadOnly(line)), []);
});

Deno.test("anything else means a save", () => {
  assert.deepEqual(WRITERS.filter((line) => isReadOnly(line)), []);
});

Deno.test("in PowerShell a backslash escapes nothing, and a script block is code", () => {
  const verdicts = [
    String.raw`Get-Content src\a.ts -TotalCount 20 2>$null`,
    String.raw`echo "a\"; rm b; echo \""`,
    "Get-ChildItem | Select-Object { rm b }",
    "echo (rm b)",
  ].map((line) => isReadOnly(line, { isPowerShell: true }));
  assert.deepEqual(verdicts, [true, false, false, false]);
});

Deno.test(
  "generated lines that are judged read-only change nothing",
  { ignore: WINDOWS },
  async () => {
    using folder = scratch(["work/a.txt", "work/b.txt", "work/-i", "work/sub/c.txt", "home/x"]);
    const commit =
      "git init; git add .; git -c user.name=T -c user.email=t@example.com commit -m a";
    folder.run(["bash", "-c", `${commit}; echo more >> a.txt; echo new > new.txt`]);
    // Git may refresh the times in its index, which is why that is compared by what it lists.
    const state = () => [
      ...walkFiles(folder.root).filter(([path]) => !path.endsWith(".git/index"))
        .map(([path]) => `${path} ${Deno.readTextFileSync(`${folder.root}/${path}`)}`),
      folder.run(["git", "ls-files", "--stage"]),
    ];
    const before = state();
    const program = fc.constantFrom(
      ..."cat,echo,sed,sed -n p,sort,uniq,find .,git,git diff,git log,git branch,tee,rm".split(","),
    );
    const word = fc.constantFrom(
      ..."a.txt b.txt * ./* -n -e -i -o -r -- p stash list -delete --output=b.txt".split(" "),
      ..."> >> 2>&1 >/dev/null < <<E E # \\ ' \" ` $( ) \n".split(" "),
      "'w b.txt'",
      "s/a/b/",
    );
    const command = fc.tuple(program, fc.array(word, { maxLength: 4 })).map((c) =>
      c.flat().join(" ")
    );
    const line = fc.tuple(command, fc.constantFrom("|", ";", "&&", "||", "\n", " "), command)
      .map((parts) => parts.join(""));
    await fc.assert(
      fc.property(line.filter((text) => isReadOnly(text)), (text) => {
        folder.run(["bash", "-c", text]);
        assert.deepEqual(state(), before);
      }),
      seeded(100),
    );
  },
);
