/** Where git is installed and where the user keeps their configuration. */
const INSTALLATION = /^GIT_(EXEC_PATH|CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)|ATTR_NOSYSTEM)$/;
/** How the user reaches a remote and signs their name. */
const TRANSPORT = /^GIT_(SSH|SSL|HTTP|PROXY|ASKPASS|ALLOW_PROTOCOL|CONFIG_|LFS|AUTHOR|COMMITTER)/;

/**
 * The environment for git. A hook may inherit `GIT_DIR`, `GIT_INDEX_FILE` and the like, which would
 * point git at another repository, so git's variables are dropped unless they are known to be safe.
 */
export function gitEnvironment({ transport = false } = {}): Record<string, string> {
  const kept = Object.entries(Deno.env.toObject()).filter(([name]) =>
    !name.startsWith("GIT_") || INSTALLATION.test(name) || (transport && TRANSPORT.test(name))
  );
  return {
    ...Object.fromEntries(kept),
    // We match some of git's messages.
    LC_ALL: "C",
    // `status` would otherwise rewrite the index.
    GIT_OPTIONAL_LOCKS: "0",
    // Saved commits must be the real ones.
    GIT_NO_REPLACE_OBJECTS: "1",
    // A file name is never a pattern.
    GIT_LITERAL_PATHSPECS: "1",
    // A partial clone would fetch what it lacks; the second variable covers git before 2.44.
    ...(transport ? {} : { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none" }),
  };
}

/** With one of these set, Deno refuses to start even a program that it has been allowed to. */
export function dropLoaderVariables(): void {
  for (const name of Object.keys(Deno.env.toObject())) {
    if (/^(LD_|DYLD_)/.test(name)) Deno.env.delete(name);
  }
}
