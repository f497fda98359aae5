import { pathFolders } from "../store/program.ts";
import { Failure, messageOf } from "../system/failure.ts";
import { IS_WINDOWS } from "../system/home.ts";
import { programCommand } from "../system/shell.ts";
import type { Tool } from "./tool.ts";
import { toolNamed, TOOLS } from "./tools.ts";

/** Options of {@linkcode startTool}. */
export interface StartOptions {
  prompt: string;
  /** A private file that holds the prompt. It must stay until the tool exits. */
  promptFile: string;
  directory: string;
  /** Further arguments for the tool. */
  args?: string[];
}

/** In bytes, with room to spare: Windows limits the whole line, and Linux each argument. */
const LONGEST_PROMPT = IS_WINDOWS ? 24_000 : 120_000;
const SUFFIXES = IS_WINDOWS ? [".exe", ".cmd", ".bat"] : [""];

/** The tools that can be started, being on `PATH`. */
export function installedTools(): Tool[] {
  return TOOLS.filter(({ name, start }) => start && findProgram(name));
}

/** A tool and its program. One that cannot be started is a failure that names those that can. */
export function findStartable(name: string): { tool: Tool; program: string } {
  const tool = toolNamed(name);
  const program = tool?.start && findProgram(name);
  if (!program) {
    const choices = installedTools().map((one) => one.name).join(", ");
    const cause = tool?.start ? "it is not on PATH" : "it is not a tool that can be started";
    throw new Failure(`Cannot start ${name}: ${cause}`, {
      hint: choices ? `Choose one of: ${choices}` : "Install a coding tool first",
    });
  }
  return { tool, program };
}

/** Runs a tool on this terminal with a first prompt, and gives its exit code. */
export async function startTool(name: string, options: StartOptions): Promise<number> {
  const { tool, program } = findStartable(name);
  const first = tool.start!.withPrompt(firstPrompt(tool, { ...options, program }));
  const command = programCommand(program, {
    // The prompt goes first, or a flag that takes several values would swallow it.
    args: [...first, ...options.args ?? []],
    cwd: options.directory,
    clearEnv: true,
    // Another tool's settings, such as CODEX_API_KEY, would make it claim tasks under that name.
    env: { ...lastingVariables(), PWD: options.directory, SPECWEAVE_TOOL: name },
    stdin: "inherit",
    stdout: "inherit",
    stderr: "inherit",
  });
  // Ctrl+C reaches both processes, and is meant for the tool.
  const ignore = () => {};
  Deno.addSignalListener("SIGINT", ignore);
  try {
    return (await command.spawn().status).code;
  } catch (cause) {
    throw new Failure(`Cannot start ${name}: ${messageOf(cause)}`, {
      hint: `Check that \`${name}\` runs in this terminal`,
      cause,
    });
  } finally {
    Deno.removeSignalListener("SIGINT", ignore);
  }
}

function firstPrompt(
  { start }: Tool,
  { prompt, promptFile, program }: StartOptions & { program: string },
): string {
  // Other users can read a process's arguments.
  const mention = start?.mention?.(promptFile);
  if (mention) return `Carry on with the work described in ${mention}`;
  // A batch file's arguments end at the first line break.
  const fits = new TextEncoder().encode(prompt).length <= LONGEST_PROMPT &&
    !prompt.includes("\0") && !/\.(cmd|bat)$/.test(program);
  if (!fits) return `Read ${promptFile} and carry on with the work described there.`;
  // It must not pass for a flag, a slash command or a shell escape.
  return /^\s*[-/!]/.test(prompt) ? `Carry on:\n${prompt}` : prompt;
}

/** The environment without the session of any agent that called us. */
function lastingVariables(): Record<string, string> {
  const isTransient = (name: string) =>
    /^(AI_AGENT|SPECWEAVE_(SESSION_ID|TOOL))$/.test(name) ||
    TOOLS.some(({ environment }) => environment.transient.test(name));
  return Object.fromEntries(
    Object.entries(Deno.env.toObject()).filter(([name]) => !isTransient(name)),
  );
}

function findProgram(name: string): string | undefined {
  return pathFolders().flatMap((folder) => SUFFIXES.map((suffix) => `${folder}/${name}${suffix}`))
    .find(isProgram);
}

function isProgram(path: string): boolean {
  try {
    const { isFile, mode } = Deno.statSync(path);
    return isFile && (IS_WINDOWS || ((mode ?? 0) & 0o111) !== 0);
  } catch {
    // A shell, too, passes over whatever on PATH it cannot look at.
    return false;
  }
}
