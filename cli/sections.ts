// The order in which the help and the reference give the commands.
import type { Command } from "./command.ts";
import { loadCommands, SHORT_NAMES } from "./commands.ts";

/** Some commands under a heading, each by the name that most people type. */
export interface Section {
  heading: string;
  commands: [name: string, command: Command][];
}

/** The first words of each section's commands. Any other command goes under `Other`. */
const SECTIONS: Record<string, string[]> = {
  "Get work back, and carry on": ["recover", "undo", "continue"],
  "Checkpoints": ["status", "save", "list", "show", "diff", "restore", "prune"],
  "Automatic saving": ["auto-handoff"],
  "Another machine or account": ["handoff", "pickup"],
  "SpecWeave projects": ["task", "update"],
  "FlowDeck": ["fd-checkpoint", "fd-resume", "fd-task", "fd-done"],
};

/** Every command once, loaded, in its section. */
export async function loadSections(): Promise<Section[]> {
  const short = new Map(Object.entries(SHORT_NAMES).map(([short, long]) => [long, short]));
  const all = (await loadCommands())
    .map(([name, command]): Section["commands"][0] => [short.get(name) ?? name, command]);
  const sections = Object.entries(SECTIONS).map(([heading, words]) => ({
    heading,
    commands: words.flatMap((word) => all.filter(([name]) => name.split(" ")[0] === word)),
  }));
  const placed = new Set(sections.flatMap(({ commands }) => commands));
  return [...sections, { heading: "Other", commands: all.filter((one) => !placed.has(one)) }];
}
