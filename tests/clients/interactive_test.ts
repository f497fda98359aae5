import assert from "node:assert/strict";
import { join } from "node:path";
import { toolNamed } from "../../lib/tools/tools.ts";
import { test } from "../support/machine.ts";
import { SOURCE } from "../support/suite.ts";
import { CLIENTS, setUpApproved } from "./clients.ts";
import { startModel } from "./mock_model.ts";
import { openTerminal } from "./terminal.ts";

const PROMPT = `# Checkpoint\n\n> Add "tax" to the $cart\n\nThe password is marmalade.\n`;

/** For each tool: how to get past its first-run questions, and how it asks for permission. */
const INTERACTIVE = {
  claude: {
    prepare: (machine) =>
      machine.write("~/.claude.json", {
        hasCompletedOnboarding: true,
        customApiKeyResponses: { approved: ["dummy"] },
        projects: { [machine.cwd]: { hasTrustDialogAccepted: true } },
      }),
    args: ["--permission-mode", "default"],
    question: "Do you want to proceed?",
  },
  codex: {
    prepare: (machine) =>
      machine.sh(
        `printf '[projects."%s"]\\ntrust_level = "trusted"\\n' "$PWD" >> ~/.codex/config.toml`,
      ),
    async greet(terminal) {
      await terminal.choose("Use existing model", "2");
    },
    input: { sandbox_permissions: "require_escalated", justification: "Tidy up" },
    question: "Would you like to run the following command?",
  },
  grok: { question: "Yes, proceed" },
  gemini: { question: "Allow execution of" },
  copilot: {
    prepare: (machine) =>
      machine.write("~/.copilot/config.json", { trusted_folders: [machine.cwd] }),
    question: "Do you want to run this command?",
  },
  opencode: {
    prepare: (machine) => machine.env.OPENCODE_PERMISSION = '{"bash":"ask"}',
    question: "Permission required",
  },
};

for (const [name, { prepare, greet, args = [], input, question }] of Object.entries(INTERACTIVE)) {
  test(`${name}: it starts with the prompt, and still asks before a call`, async (machine) => {
    const call = CLIENTS[name].shell("rm a.txt");
    await using model = startModel({ calls: [{ ...call, input: { ...call.input, ...input } }] });
    await setUpApproved(machine, name, model);
    await prepare?.(machine);
    const promptFile = machine.state("prompt.md");
    machine.write(promptFile, PROMPT, 0o600);
    const terminal = openTerminal(machine, [
      ...["env", `DENO_DIR=${Deno.env.get("DENO_DIR")}`, Deno.execPath(), "run", "-A"],
      ...["--config", join(SOURCE, "deno.json"), join(SOURCE, "tests/support/start_driver.ts")],
      ...[name, promptFile, ...args],
    ]);
    await greet?.(terminal);
    await terminal.shows(question);
    assert.equal(machine.read("a.txt"), "a\n");
    assert.ok(model.requests[0].includes("The password is marmalade."));
    const isListed = machine.processes().some(({ command }) => command.includes("marmalade"));
    assert.equal(isListed, !toolNamed(name).start.mention);
  });
}
