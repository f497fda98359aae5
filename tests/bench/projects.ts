// The repositories that are measured, and edits to them.
import { join } from "node:path";

/** Published packages that make a repository of real sources. They depend on nothing else. */
export const REAL_PACKAGES = {
  "core-js": "3.46.0",
  "date-fns": "4.1.0",
  "lodash": "4.17.21",
  "rxjs": "7.8.2",
  "tslib": "2.8.1",
};

export const fileName = (n) => `src/m${n % 97}/p${n % 13}/file${n}.ts`;

/** Makes the project a pushed repository of source-like files. */
export async function sourceRepository(machine, files, ignored = []) {
  for (let n = 0; n < files; n++) {
    machine.write(fileName(n), `export const value${n} = ${n};\n`.repeat(20 + n % 40));
  }
  await commitAll(machine, ignored);
}

/** Makes the project a pushed repository of some of the real packages, and gives its files. */
export async function realRepository(machine, packages) {
  for (const name of packages) {
    await machine.sh(`cp -R "${join(Deno.env.get("REAL_MODULES"), name)}" .`);
  }
  await commitAll(machine, []);
  return (await machine.sh("git ls-files")).split("\n");
}

async function commitAll(machine, ignored) {
  // No peer is to spend time on another's folder.
  machine.write(".gitignore", [".jj", ".handoff", ...ignored, ""].join("\n"));
  await machine.repository();
  await machine.sh("git gc -q");
  await ageCheckout(machine);
}

/** As in any checkout that has been there a while, git can trust its stat data. */
export function ageCheckout(machine) {
  // The refresh exits with 1 where files are dirty.
  return machine.sh(
    "sleep 1.1; git update-index -q --really-refresh --force-write-index || true; sync",
  );
}

/** Gives files content that they have never had. */
export function appendLine(machine, paths) {
  const line = `export const id = "${crypto.randomUUID()}";\n`;
  for (const path of paths) Deno.writeTextFileSync(machine.path(path), line, { append: true });
}

/** The same for the first files of a {@linkcode sourceRepository}. */
export function editFiles(machine, count) {
  appendLine(machine, Array.from({ length: count }, (_, n) => fileName(n)));
}

/** Fills a folder with small files whose content has never been seen. */
export function fillFolder(machine, folder, files) {
  for (let n = 0; n < files; n++) {
    machine.write(`${folder}/part${n % 100}/item${n}.txt`, `${crypto.randomUUID()}\n`.repeat(20));
  }
}

/** Makes the project a repository of many commits and no remote. */
export async function longHistory(machine, commits) {
  const data = (text) => `data ${text.length}\n${text}\n`;
  const commit = (_, n) =>
    `commit refs/heads/main\ncommitter Test <test@example.com> ${1_600_000_000 + n} +0000\n` +
    `${data(`Change ${n}`)}M 644 inline ${fileName(n % 100)}\n` +
    data(`export const value = ${n};\n`.repeat(20));
  machine.write("../commits", Array.from({ length: commits }, commit).join(""));
  await machine.sh("git init -q; git fast-import --quiet < ../commits; git reset -q --hard");
}
