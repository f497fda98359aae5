import assert from "node:assert/strict";
import { withLazyRequire } from "../../lib/install/build.ts";

Deno.test("the bundler's require shim is replaced, and one that has changed fails the build", () => {
  const shim = (name) =>
    `import { createRequire as make } from "node:module";\nvar ${name} = make(import.meta.url);\nrun();\n`;
  assert.match(
    withLazyRequire(shim("__require")),
    /^var __require = .*getBuiltinModule.*\nrun\(\);\n$/,
  );
  assert.equal(withLazyRequire("run();\n"), "run();\n");
  assert.throws(() => withLazyRequire(shim("__load")), /Cannot build/);
});
