// What a package manager, a build or a running program can make again.
import type { GitPath } from "../git/git_path.ts";

/** Left out of a folder without git, and the first to go when a save is too large. */
export const GENERATED_FOLDERS: ReadonlySet<string> = new Set([
  ...["node_modules", "bower_components", ".pnpm-store", ".venv", "venv", ".tox", "Pods"],
  ...["__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".gradle", ".terraform"],
  ...["target", "build", "dist", ".next", ".nuxt", ".svelte-kit", ".turbo", ".cache"],
]);

/** These too count as generated once git ignores them. */
const IGNORED_FOLDERS: ReadonlySet<string> = new Set([
  ...GENERATED_FOLDERS,
  ...["_build", ".build", "obj", "DerivedData", ".dart_tool", ".zig-cache", ".parcel-cache"],
  ...[".vite", ".angular", ".yarn", ".output", "coverage", "htmlcov", ".nyc_output", "logs"],
  ...[".direnv", ".hypothesis", "site-packages", "vendor"],
]);

const IGNORED_FILE =
  /\.(log(\.\d+)?|py[co]|o|obj|a|so|dylib|dll|class|tsbuildinfo|sw[op]|pid)$|-shm$|(^|\/)(\.DS_Store|Thumbs\.db|\.eslintcache)$/;

/** Whether an ignored file, or a folder that ends in `/`, is generated or lies in such a folder. */
export function isGenerated(path: GitPath): boolean {
  return path.split("/").slice(0, -1).some((name) => IGNORED_FOLDERS.has(name)) ||
    IGNORED_FILE.test(path);
}

/** The rules that make git ignore what we leave out of a folder without git. */
export function ignoreRules(): string {
  return Array.from(GENERATED_FOLDERS, (name) => `${name}/\n`).join("");
}
