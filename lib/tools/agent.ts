import { dialectNamed, DIALECTS } from "./dialects.ts";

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

/** Works out the agent from an environment, as SpecWeave does. */
export function currentAgent(env: Record<string, string> = Deno.env.toObject()): Agent {
  const set = Object.keys(env).filter((name) => env[name]);
  // Where the variables of several tools are set, SpecWeave takes Claude Code first.
  const tools = DIALECTS.toReversed();
  const announced = env.AI_AGENT?.toLowerCase() ?? "";
  const detected = tools.find(({ name, environment }) =>
    announced.startsWith(name) || set.some((variable) => environment.marks.test(variable))
  )?.name;
  const tool = [env.SPECWEAVE_TOOL, detected, announced.split(/[_ ]/)[0]]
    .map((name) => name?.toLowerCase().replace(/[^a-z0-9-]/g, "")).find(Boolean) ?? PLAIN_TERMINAL;
  const inCloud = tools.some(({ environment }) => environment.isCloud?.(env));
  const host = (env.SPECWEAVE_HOST || (inCloud ? "cloud" : Deno.hostname().split(".")[0]!))
    .toLowerCase();
  const sessions = [dialectNamed(tool), ...tools].flatMap((one) => one?.environment.session ?? []);
  return {
    id: env.SPECWEAVE_AGENT?.trim() || `${tool}@${host}`,
    tool,
    host,
    session: ["SPECWEAVE_SESSION_ID", ...sessions].map((name) => env[name]).find(Boolean),
  };
}
