// `deno task test:clients`: installs the real coding tools and tests against them.
import { join } from "node:path";
import { brotliDecompressSync } from "node:zlib";
import { exists } from "../../lib/system/files.ts";
import { installPackages, loopbackOnly } from "../support/outside.ts";
import { runSuite } from "../support/suite.ts";

const prefix = loopbackOnly();
const modules = await installPackages("clients", {
  "@anthropic-ai/claude-code": "2.1.359",
  "@github/copilot": "1.0.102",
  "@google/gemini-cli": "0.72.0",
  "@openai/codex": "0.177.4",
  "@xai-official/grok": "1.0.41",
  "opencode-ai": "1.19.6",
});

// Its install script would do this.
const grok = join(modules, `@xai-official/grok-linux-${process.arch}/bin/grok`);
if (!exists(grok)) {
  Deno.writeFileSync(grok, brotliDecompressSync(Deno.readFileSync(`${grok}.br`)), { mode: 0o755 });
}

const files = Deno.args.some((arg) => arg.startsWith("tests/")) ? [] : ["tests/clients/"];
Deno.exit(
  await runSuite(["--parallel", ...Deno.args, ...files], {
    prefix,
    env: { CLIENT_MODULES: modules },
  }),
);
