import { SLASH_COMMANDS } from "../../frameworks/flowdeck/slash_commands.ts";
import { exists } from "../../system/files.ts";
import type { Tool } from "../../tools/tool.ts";

/** A whole file that `on` writes. */
export interface GeneratedFile {
  path: string;
  text: string;
  /** Without it the tool saves nothing. */
  essential: boolean;
  /** False where FlowDeck provides the same command. */
  wanted: boolean;
}

/** The files that we have for a tool. */
export function generatedFiles({ setup }: Tool): GeneratedFile[] {
  if (!setup) return [];
  const folder = setup.folder();
  const own = Object.entries(setup.files?.() ?? {})
    .map(([name, text]) => ({ path: `${folder}/${name}`, text, essential: true, wanted: true }));
  const hasFlowDeck = setup.hasFlowDeck?.() ?? false;
  const commands = Object.entries(setup.commandFolder ? SLASH_COMMANDS : {}).map((
    [name, text],
  ) => ({
    path: `${folder}/${setup.commandFolder}/${name}.md`,
    text,
    essential: false,
    wanted: !hasFlowDeck &&
      ![`command/${name}.md`, `skills/${name}`].some((other) => exists(`${folder}/${other}`)),
  }));
  return [...own, ...commands];
}
