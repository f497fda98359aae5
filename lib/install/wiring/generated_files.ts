import { SLASH_COMMANDS } from "../../frameworks/flowdeck/slash_commands.ts";
import { exists } from "../../system/files.ts";
import type { JsonObject } from "../../system/json.ts";
import type { Tool } from "../../tools/tool.ts";
import { SKILL_NAME, SKILL_TEXT } from "./skill.ts";
import { savesSteps } from "./steps.ts";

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
export function generatedFiles({ setup }: Tool, setting: JsonObject | undefined): GeneratedFile[] {
  if (!setup) return [];
  const folder = setup.folder();
  const own = Object.entries(setup.files?.({ steps: savesSteps(setting) }) ?? {})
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
  const skill = `${setup.skillFolder()}/${SKILL_NAME}/SKILL.md`;
  return [...own, ...commands, { path: skill, text: SKILL_TEXT, essential: false, wanted: true }];
}
