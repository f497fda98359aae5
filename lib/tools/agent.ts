/** Who is running the command. */
export interface Agent {
  /** The name in ledgers: `tool@host`, unless `SPECWEAVE_AGENT` gives another. */
  id: string;
  tool: string;
  host: string;
  session: string | undefined;
}

/** The tool of an agent that is a person at a terminal. */
export const PLAIN_TERMINAL = "cli";

const TOOL_VARIABLES: Record<string, RegExp> = {
  claude: /^(CLAUDECODE|CLAUDE_CODE)$/,
  // Where a tool keeps its files says nothing of whether it is running.
  codex: /^CODEX_(?!HOME$)/,
  grok: /^GROK_(?!HOME$)/,
  cursor: /^CURSOR_(AGENT|TRACE_ID)$/,
  gemini: /^GEMINI_CLI$/,
  copilot: /^COPILOT_(AGENT|CLI)$/,
  opencode: /^OPENCODE(?!_CONFIG)/,
};

/** Works out the agent from an environment, as SpecWeave does. */
export function currentAgent(env: Record<string, string> = Deno.env.toObject()): Agent {
  const set = Object.keys(env).filter((name) => env[name]);
  const announced = env.AI_AGENT?.toLowerCase() ?? "";
  const detected = Object.keys(TOOL_VARIABLES).find((tool) =>
    announced.startsWith(tool) || set.some((name) => TOOL_VARIABLES[tool]!.test(name))
  );
  const tool = [env.SPECWEAVE_TOOL, detected, announced.split(/[_ ]/)[0]]
    .map((name) => name?.toLowerCase().replace(/[^a-z0-9-]/g, "")).find(Boolean) ?? PLAIN_TERMINAL;
  const inCloud = env.CLAUDE_CODE_REMOTE === "true" || env.CODEX_CLOUD;
  const host = (env.SPECWEAVE_HOST || (inCloud ? "cloud" : Deno.hostname().split(".")[0]!))
    .toLowerCase();
  const codexSession = env.CODEX_SESSION_ID || env.CODEX_THREAD_ID;
  const sessions = [
    env.SPECWEAVE_SESSION_ID,
    tool === "codex" && codexSession,
    env.CLAUDE_CODE_SESSION_ID,
    codexSession,
  ];
  return {
    id: env.SPECWEAVE_AGENT?.trim() || `${tool}@${host}`,
    tool,
    host,
    session: sessions.find(Boolean) || undefined,
  };
}
