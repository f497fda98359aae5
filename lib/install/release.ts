import { join } from "node:path";
import { $ } from "dax";
import project from "../../deno.json" with { type: "json" };
import { remove } from "../system/files.ts";
import { bundle, compile, SOURCE } from "./build.ts";

/** Every target that Deno has a runtime for. */
const TARGETS: readonly string[] = [
  "x86_64-unknown-linux-gnu",
  "aarch64-unknown-linux-gnu",
  "x86_64-apple-darwin",
  "aarch64-apple-darwin",
  "x86_64-pc-windows-msvc",
  "aarch64-pc-windows-msvc",
];

/** Builds one binary for each target into a folder, and gives their paths. */
export async function compileAll(
  folder: string,
  targets: readonly string[] = TARGETS,
): Promise<string[]> {
  Deno.mkdirSync(folder, { recursive: true });
  const bundled = Deno.makeTempDirSync();
  const outputOf = (target: string) =>
    join(folder, `specweave-${target}${target.includes("windows") ? ".exe" : ""}`);
  try {
    await bundle(bundled);
    for (const target of targets) await compile(bundled, { target, output: outputOf(target) });
  } finally {
    remove(bundled);
  }
  return targets.map(outputOf);
}

/** Packs what `install.ts` needs, with the manual, into a folder, and gives the archive's path. */
export async function buildArchive(folder: string): Promise<string> {
  const name = `specweave-${project.version}`;
  Deno.mkdirSync(folder, { recursive: true });
  const staging = Deno.makeTempDirSync();
  try {
    Deno.mkdirSync(join(staging, name));
    const shipped = [
      "cli",
      "lib",
      "docs",
      "install.ts",
      "mod.ts",
      "deno.json",
      "deno.lock",
      "README.md",
      "CHANGELOG.md",
    ];
    await $`cp -r ${shipped} ${join(staging, name)}`.cwd(SOURCE);
    // Without the variable, macOS adds a `._` file for each file that has extended attributes.
    await $`COPYFILE_DISABLE=1 tar -czf ${name}.tar.gz ${name} && mv ${name}.tar.gz ${folder}`.cwd(
      staging,
    );
  } finally {
    remove(staging);
  }
  return join(folder, `${name}.tar.gz`);
}
