// How to run each real tool against the mock model.
import { join } from "node:path";
import { Journal } from "../../lib/store/journal.ts";
import { listNames } from "../../lib/system/files.ts";
import { assertLoopbackOnly, quietOpenCode } from "../support/outside.ts";

assertLoopbackOnly();

export const TODO = "Write the test";
const platform = `linux-${process.arch}`;

export const CLIENTS = {
  claude: {
    program: `@anthropic-ai/claude-code-${platform}/claude`,
    configure: (machine, url) =>
      Object.assign(machine.env, {
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: "dummy",
        CLAUDE_CODE_MAX_RETRIES: "0",
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
        CLAUDE_CODE_ENABLE_TODO_TOOLS: "1",
        DISABLE_AUTOUPDATER: "1",
      }),
    ask: (prompt) => `claude --permission-mode acceptEdits --allowedTools Bash -p '${prompt}'`,
    askAgain: (resume, prompt) => `${resume} -p '${prompt}'`,
    todo: { name: "TaskCreate", input: { subject: TODO, description: "Cover the greeting" } },
    shell: (command) => ({ name: "Bash", input: { command } }),
    read: (file_path) => ({ name: "Read", input: { file_path } }),
    write: (file_path) => ({ name: "Write", input: { file_path, content: "hello\n" } }),
  },
  codex: {
    program: "@openai/codex/bin/codex.js",
    configure(machine, url) {
      machine.env.MOCK_KEY = "dummy";
      machine.write(
        "~/.codex/config.toml",
        `model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
tools.update_plan.enabled = true
[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "MOCK_KEY"
request_max_retries = 0
stream_max_retries = 0
`,
      );
    },
    ask: (prompt) => `codex exec -s danger-full-access '${prompt}'`,
    askAgain: (resume, prompt) =>
      `${resume.replace("codex resume", "codex exec resume")} '${prompt}'`,
    todo: { name: "update_plan", input: { plan: [{ step: TODO, status: "pending" }] } },
    shell: (command) => ({ name: "exec_command", input: { cmd: command } }),
    read: (path) => ({ name: "view_image", input: { path } }),
    write: () => ({
      name: "apply_patch",
      input: "*** Begin Patch\n*** Add File: hello.txt\n+hello\n*** End Patch\n",
    }),
  },
  grok: {
    program: `@xai-official/grok-${platform}/bin/grok`,
    configure(machine, url) {
      Object.assign(machine.env, {
        XAI_API_KEY: "dummy",
        GROK_XAI_API_BASE_URL: `${url}/v1`,
        GROK_CLI_CHAT_PROXY_BASE_URL: `${url}/v1`,
      });
      machine.write(
        "~/.grok/config.toml",
        `models = { default = "mock", max_retries = 0 }
model.mock = { model = "mock", base_url = "${url}/v1", api_key = "dummy" }
features = { telemetry = false, remote_fetch = false }
cli.auto_update = false
`,
      );
    },
    ask: (prompt) => `grok --always-approve -p '${prompt}'`,
    askAgain: (resume, prompt) => `${resume} -p '${prompt}'`,
    todo: { name: "todo_write", input: { todos: [{ id: "1", content: TODO, status: "pending" }] } },
    shell: (command) => ({ name: "run_terminal_command", input: { command, description: "Run" } }),
    read: (target_file) => ({ name: "read_file", input: { target_file } }),
    write: (file_path) => ({ name: "write", input: { file_path, content: "hello\n" } }),
  },
  gemini: {
    program: "@google/gemini-cli/bundle/gemini.js",
    configure(machine, url) {
      Object.assign(machine.env, {
        GOOGLE_GEMINI_BASE_URL: url,
        GEMINI_API_KEY: "dummy",
        GEMINI_CLI_TRUST_WORKSPACE: "true",
      });
      machine.write("~/.gemini/settings.json", {
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false, maxAttempts: 1 },
        model: { name: "gemini-2.5-flash" },
      });
    },
    ask: (prompt) => `gemini --yolo -p '${prompt}'`,
    askAgain: (resume, prompt) => `${resume} -p '${prompt}'`,
    todo: { name: "write_todos", input: { todos: [{ description: TODO, status: "pending" }] } },
    shell: (command) => ({ name: "run_shell_command", input: { command } }),
    read: (file_path) => ({ name: "read_file", input: { file_path } }),
    write: (file_path) => ({ name: "write_file", input: { file_path, content: "hello\n" } }),
  },
  copilot: {
    program: `@github/copilot-${platform}/copilot`,
    configure(machine, url) {
      Deno.mkdirSync(machine.path("~/.copilot"));
      Object.assign(machine.env, {
        COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
        COPILOT_PROVIDER_API_KEY: "dummy",
        COPILOT_MODEL: "mock",
        COPILOT_OFFLINE: "true",
        COPILOT_AUTO_UPDATE: "false",
      });
    },
    ask: (prompt) => `copilot --allow-all-tools -p '${prompt}'`,
    askAgain: (resume, prompt) => `${resume} -p '${prompt}'`,
    todo: {
      name: "sql",
      input: {
        description: "Plan",
        query: `INSERT INTO todos (id, title) VALUES ('test', '${TODO}')`,
      },
    },
    shell: (command) => ({ name: "bash", input: { command, description: "Run" } }),
    read: (path) => ({ name: "view", input: { path } }),
    write: (path) => ({ name: "create", input: { path, file_text: "hello\n" } }),
  },
  opencode: {
    program: `opencode-${platform}/bin/opencode`,
    configure(machine, url) {
      quietOpenCode(machine);
      const mock = {
        npm: "@ai-sdk/openai-compatible",
        options: { baseURL: `${url}/v1`, apiKey: "dummy" },
        models: { mock: {} },
      };
      machine.write("~/.config/opencode/opencode.json", { model: "mock/mock", provider: { mock } });
    },
    ask: (prompt) => `opencode run '${prompt}'`,
    askAgain: (resume, prompt) => `${resume.replace("opencode --", "opencode run --")} '${prompt}'`,
    todo: {
      name: "todowrite",
      input: { todos: [{ content: TODO, status: "pending", priority: "high" }] },
    },
    shell: (command) => ({ name: "bash", input: { command, description: "Run" } }),
    read: (filePath) => ({ name: "read", input: { filePath } }),
    write: (filePath) => ({ name: "write", input: { filePath, content: "hello\n" } }),
  },
};

/** Puts a tool on a machine, with a repository, and turns the hooks on. */
export async function setUp(machine, name, { url }) {
  Deno.symlinkSync(
    join(Deno.env.get("CLIENT_MODULES"), CLIENTS[name].program),
    join(machine.bin, name),
  );
  CLIENTS[name].configure(machine, url);
  await machine.repository();
  await machine.ok("auto-handoff on");
}

/** {@linkcode setUp}, with the approval that Codex needs. */
export async function setUpApproved(machine, name, model) {
  await setUp(machine, name, model);
  if (name === "codex") approve(machine, await codexHooks(machine));
}

/** Runs a tool's command line to its end, and then waits for the saves that it started. */
export async function converse(machine, line) {
  const result = await machine.spawn(["timeout", "--kill-after=5", "90", "bash", "-c", line]);
  await machine.idle();
  return result;
}

/** Every step that has been saved on a machine. */
export function savedSteps(machine) {
  const folder = machine.state("store", "worktrees");
  return listNames(folder).flatMap((name) => [...new Journal(join(folder, name)).log.after(0)]);
}

/** Our hooks as Codex itself sees them. */
export async function codexHooks(machine) {
  const requests = [
    { id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "1" } } },
    { method: "initialized" },
    { id: 2, method: "hooks/list", params: { cwds: [machine.cwd] } },
  ];
  machine.write("../requests", requests.map((request) => `${JSON.stringify(request)}\n`).join(""));
  // The server stops when its input ends, so the input stays open until the answer is there.
  await machine.sh(`: > ../answers
    { cat ../requests; for try in $(seq 600); do grep -q '^{"id":2' ../answers && break; sleep 0.05; done; } | codex app-server > ../answers`);
  return JSON.parse(/^\{"id":2.*/m.exec(machine.read("../answers"))[0]).result.data[0].hooks;
}

/** Approves hooks as the user would in Codex, with the keys and hashes that Codex gives. */
export function approve(machine, hooks) {
  const tables = hooks.map(({ key, currentHash }) =>
    `[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`
  );
  machine.write("~/.codex/config.toml", machine.read("~/.codex/config.toml") + tables.join(""));
}
