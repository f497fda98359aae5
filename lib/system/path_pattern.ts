/**
 * A test for paths, from patterns as in `.gitignore`: `*` and `?` stay within a name, `**` does not,
 * a pattern without a slash matches at any depth, and a folder's pattern takes all that is in it.
 * Case does not count, since a pattern that keeps a secret out should rather match too much.
 */
export function pathPattern(patterns: readonly string[]): (path: string) => boolean {
  if (patterns.length === 0) return () => false;
  const wildcards: Record<string, string> = {
    "**/": "(?:.*/)?",
    "**": ".*",
    "*": "[^/]*",
    "?": "[^/]",
  };
  const sources = patterns.map((typed) => {
    const pattern = typed.trim().replaceAll("\\", "/").replace(/^\.\//, "/").replace(/\/+$/, "");
    const body = pattern.replace(/^\//, "")
      .replace(/\*\*\/?|[*?]|[^*?]+/g, (piece) => wildcards[piece] ?? RegExp.escape(piece));
    return `${pattern.includes("/") ? "^/?" : "(?:^|/)"}${body}(?:/|$)`;
  });
  const any = new RegExp(sources.join("|"), "is");
  return (path) => any.test(path);
}
