import { PROGRAM_FROM_HOME } from "../../store/program.ts";

export const BLOCK_START = "<!-- specweave:handoff (generated; `specweave update` rewrites it) -->";
export const BLOCK_END = "<!-- /specweave:handoff -->";

/** What an agent is told. It names the program by its path, since another can have its name. */
export const INSTRUCTIONS = `${BLOCK_START}
**Hand off and pick up.** Work is checkpointed locally in the background, so a usage warning needs
no action from you: keep working. Run these only when the user asks.

- "Hand off": run \`${PROGRAM_FROM_HOME} handoff --summary "<where the work stands>" --next "<the next step>"\`
  and report what it prints. If it finds a secret, ask the user; do not override it yourself.
- "Pick up": run \`${PROGRAM_FROM_HOME} pickup\`, read the document that it prints, and carry on from there.
- Lost edits: \`${PROGRAM_FROM_HOME} checkpoint list\` shows what can be restored.

Use that full path. If the file is missing, tell the user that specweave is not installed here.
${BLOCK_END}`;

/** The start of a new skill file. */
export const SKILL_HEADER = `---
name: sw-handoff
description: Move unfinished work to another tool, account or machine, or continue it here. Use when the user says "hand off" or "pick up".
---

# sw-handoff
`;
