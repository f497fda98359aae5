import assert from "node:assert/strict";
import { join, relative } from "node:path";
import * as fc from "fast-check";
import { readText } from "../../lib/system/files.ts";
import { isAbsolutePath, isInside } from "../../lib/system/home.ts";
import { shellQuote } from "../../lib/system/shell.ts";
import { parseLine } from "../../lib/tools/shell/parse_line.ts";
import { has, LINUX, WINDOWS } from "../support/machine.ts";
import { seeded } from "../support/property.ts";
import { scratch } from "./scratch.ts";

const FILES = [
  ...["a.txt", "b.log", "c d.txt", ".env", "sub/a.txt", "sub/e.log", "sub/deep/f.txt"]
    .map((name) => `work/${name}`),
  ...["home/notes.txt", "other/a.txt", "other/sub/g.txt"],
];

/** A line, then its targets relative to where it starts. */
const CASES = String.raw`
  rm -rf sub "c d.txt" -- -x => sub, c d.txt, -x
  rm *.txt '*.log' => a.txt, c d.txt, *.log
  rm sub/*.{log,txt} .e* [ab].lo? => sub/e.log, sub/a.txt, .env, b.log
  rm {"c d",a}.txt => c d.txt, a.txt
  rm ~/notes.txt "$HOME/x" '~' $UNSET/y $(cat list) => ../home/notes.txt, ../home/x, ~, worktree .
  D=sub; export E="$D/deep"; rm -r $E "$(pwd)/z" => sub/deep, z
  cd sub && rm a.txt⏎cd ..; (cd ../other); rm b.log => sub/a.txt, b.log
  cd missing; rm a.txt => a.txt
  mkdir new; cd new; rm a.txt => new/a.txt
  cd "$UNSET" && rm a.txt ~/x => ../home/x
  cd missing || cd sub; rm a.txt => sub/a.txt
  cd sub || cd ../other; rm a.txt => sub/a.txt
  cd missing && rm x || rm y => missing/x, y, missing/y
  make && cd sub || cd ../other; echo > a.txt => sub/a.txt, ../other/a.txt
  if make; then cd sub; elif make; then cd ~; else cd ../other; fi; rm x => sub/x, ../home/x, ../other/x
  case $X in a) cd sub;; b) cd ~;; esac; rm x => sub/x, ../home/x, x
  cd ../other && ls | xargs rm; ls -l | xargs rm => ../other/a.txt, ../other/sub, worktree ../other
  rm ../other/sub/$(cat list); find ~ -name "$X" -delete => worktree ../other/sub, worktree ../home
  cd sub; while read f; do sed -i s/a/b/ "$f"; done < list => worktree sub
  env D=sub sh -c 'rm $D/x' => sub/x
  for f in *.log sub/*.log; do rm "$f"; done => b.log, sub/e.log
  if true; then echo "$(rm a.txt)"; fi => a.txt
  sudo -u me env A=1 /bin/rm a.txt => a.txt
  bash -lc 'cd sub; rm "$1"' sh e.log => sub/e.log
  X='eval $X'; eval $X =>
  cat ~/notes.txt > a.txt 2>/dev/null >> b.log 2>&1 => a.txt
  cat > a.txt <<EOF⏎rm b.log⏎EOF⏎rm .env => a.txt, .env
  sh <<'EOF'⏎rm b.log⏎EOF => b.log
  echo x > link; rm link => link, ../home/notes.txt
  mv a.txt b.log sub => a.txt, b.log, sub/a.txt, sub/b.log
  cp ~/notes.txt .env; cp -t sub a.txt => .env, sub/a.txt
  cp -r ../other/. . => a.txt, sub
  ln -s x b.log; ln -sf ~/notes.txt a.txt => a.txt
  ls | tee a.txt | tee -a b.log => a.txt
  truncate -s 0 a.txt; dd if=.env of=b.log => a.txt, b.log
  sed -i.bak -e s/a/b/ a.txt; sed -i '' s/a/b/ b.log; sed s/a/b/ .env => a.txt, b.log
  perl -pi -e s/a/b/ a.txt => a.txt
  find . -name '*.log' -delete => b.log, sub/e.log
  find sub -maxdepth 1 -type f ! -name '*.log' -exec rm {} \; => sub/a.txt
  find . -path ./sub -prune -o -name '*.log' -print0 | xargs -0 rm => b.log, sub/e.log
  find . -type d -empty -delete =>
  find sub -samefile a.txt -delete; find ~ -exec cat {} + => sub
  rsync -a --delete --exclude x sub/ ../other; rsync -an --delete sub/ ~ => ../other
  sqlite3 app.db 'drop table t'; sqlite3 b.db 'select 1' => app.db, app.db-wal, app.db-journal
  apply_patch <<'EOF'⏎*** Begin Patch⏎*** Delete File: .env⏎*** End Patch⏎EOF => .env
  pwsh -Command 'Remove-Item -Recurse -Path sub\deep, *.log -EA Stop' => sub/deep, b.log
  git -C ../other reset --hard; git commit -m x => worktree ../other
  GIT_DIR=~/.git GIT_WORK_TREE=../other git reset --hard => worktree ../other, worktree ../home/.git, worktree .
  export GIT_WORK_TREE=../other; git clean -fx => git-clean ../other -f -x, git-clean . -f -x
  git --git-dir ../other/.git stash clear => worktree ., worktree ../other/.git
  git worktree remove --force ../other => worktree ../other
  cd sub && git clean -qfdxi -e keep deep; git clean -n => git-clean sub -f -d -x --exclude=keep -- deep
  git push --force-with-lease; git push => commits on a git remote
  dropdb app; psql -c 'DROP TABLE t' => data in a database server
  docker volume rm data; psql -c 'select 1'; docker ps => a container's volume
  ssh host rm -r data => files on another machine`;

Deno.test("each known command names what it destroys, and not what it reads", {
  ignore: WINDOWS,
}, () => {
  using folder = scratch(FILES);
  const near = (path) => relative(folder.options.directory, path);
  Deno.symlinkSync("../home/notes.txt", join(folder.options.directory, "link"));
  const describe = ({ kind, path, directory, args = [], what }) =>
    what ?? (path ? near(path) : [kind, near(directory) || ".", ...args].join(" "));
  const cases = CASES.trim().split("\n").map((row) => row.trim());
  const found = cases.map((row) => {
    const [line] = row.split(" =>");
    const targets = parseLine(line.replaceAll("⏎", "\n"), folder.options).targets();
    return `${line} => ${targets.map(describe).join(", ")}`.trim();
  });
  assert.deepEqual(found, cases);
});

Deno.test("any text gives absolute targets, and no error", async () => {
  using folder = scratch(FILES);
  const piece = fc.oneof(
    fc.constantFrom(..."[]{}()*?,'\"\\$~<>|;&`=!-/. \n\0é😀"),
    fc.constantFrom(
      "rm ",
      "find . -name ",
      " -delete",
      "git clean ",
      "cd ",
      "sh -c ",
      "[z-a]",
      "..",
    ),
  );
  const line = fc.array(piece, { maxLength: 14 }).map((pieces) => `rm ${pieces.join("")}`);
  const check = (text) => {
    for (const { path, directory } of parseLine(text, folder.options).targets()) {
      assert.ok(isAbsolutePath(path ?? directory) && !(path ?? directory).includes("\0"));
    }
  };
  await fc.assert(fc.property(line, check), seeded(1000));
});

const path = fc.constantFrom(
  ...["a.txt", "b.log", "c\\ d.txt", "'c d.txt'", ".env", "sub", "sub/", "sub/.", "sub/*"],
  ...["*.txt", "*/*.log", "{a.txt,b.log}"],
  ...["~/notes.txt", '"$HOME"', "$OTHER", "$OTHER/", '"$OTHER"/a.txt', "missing"],
);
const template = fc.constantFrom(
  ...["rm -rf A B", "mv A B", "mv -t A B", "cp -r A B", "cp -rT A B", "ln -sf A B", "cat A > B"],
  ...["echo x | tee A B", "truncate -s 0 A", "dd if=/dev/null of=A", "sed -i s/t/x/ A B"],
  ...["find A -name '*.txt' -delete", "find A B -type f -not -name 'a*' -exec rm {} +"],
  ...["find A \\( -name '*.log' -o -name 'a*' \\) -delete", "find A -type f | xargs rm"],
  ...["sort -o A B", "git clean -fdq", "git clean -fx -- A", 'for f in A; do rm "$f"; done'],
  ...has("rsync") ? ["rsync -aI --delete A B", "rsync -aI A B"] : [],
);
const context = fc.constantFrom(
  (line) => line,
  (line) => `cd sub && ${line}`,
  (line) => `cd missing\n${line}`,
  (line) => `cd missing || cd sub; ${line}`,
  (line) => `if false; then cd "$OTHER"; else cd sub || cd ..; fi; ${line}`,
  (line) => `(cd "$OTHER"); true | cat; ${line}`,
  (line) => `env X=1 bash -c ${shellQuote(line)}`,
);

Deno.test(
  "generated lines destroy only files among their targets",
  { ignore: !LINUX },
  async () => {
    let destructive = 0;
    const check = (template, a, b, inContext) => {
      using folder = scratch(FILES);
      const command = template.replace(/\b[AB]\b/g, (name) => name === "A" ? a : b);
      const line = `export OTHER=${folder.root}/other; ${inContext(command)}`;
      if (template.startsWith("git")) folder.run(["git", "init"]);
      const targets = parseLine(line, folder.options).targets().flatMap((target) =>
        target.path ?? folder.run(["git", "clean", "--dry-run", ...target.args], target.directory)
          .split("\n").filter((row) => row.startsWith("Would remove "))
          .map((row) => join(target.directory, row.slice("Would remove ".length), "."))
      );
      folder.run(["bash", "-c", line]);
      const isIntact = (file) => {
        const info = Deno.lstatSync(join(folder.root, file));
        return info.isFile && readText(join(folder.root, file)) === `${file}\n`;
      };
      const present = folder.run(["find", ".", "-type", "f"], folder.root).split("\n");
      const destroyed = FILES.filter((file) => !present.includes(`./${file}`) || !isIntact(file));
      if (destroyed.length > 0) destructive++;
      const isNamed = (file) => targets.some((target) => isInside(join(folder.root, file), target));
      assert.deepEqual(destroyed.filter((file) => !isNamed(file)), [], line);
    };
    await fc.assert(fc.property(template, path, path, context, check), seeded(120));
    assert.ok(destructive > seeded(120).numRuns / 4);
  },
);
