import { PROGRAM_FROM_HOME as PROGRAM } from "../../store/program.ts";

/** Codex shows its model the name alone, so the name has to say when to use the skill. */
export const SKILL_NAME = "recover-lost-work-or-undo-changes";

/** The skill that makes an agent restore files rather than rewrite them. */
export const SKILL_TEXT = `---
# Written by \`specweave auto-handoff on\`, and removed by \`off\`.
name: ${SKILL_NAME}
description: Use when files, edits, commits, a branch or a stash were lost, deleted, overwritten or reverted, when the user says "undo that" or "I lost my changes", or when asked to pick up another session's work. Restores the exact bytes from local checkpoints.
---

The user's files are checkpointed as you work, untracked and small ignored ones included.
Never rewrite lost work from memory, and do not try \`git checkout\`, \`git reset\` or \`git clean\` first.

| To | Run |
|---|---|
| See what was lost | \`${PROGRAM} recover --dry-run\` |
| Bring it back, keeping newer work | \`${PROGRAM} recover --yes\` |
| Take back the last turn | \`${PROGRAM} undo --dry-run\`, then \`${PROGRAM} undo --yes\` |
| See the history, with ids | \`${PROGRAM} list\` |
| Print a file as it was | \`${PROGRAM} show ID:PATH\` |
| Compare a checkpoint with the files | \`${PROGRAM} diff ID\` |
| Carry on from another session or tool | \`${PROGRAM} pickup\` |

\`recover\` and \`undo\` also take an id, and \`-- PATH\` for some files only. Tell the user what changed,
and the command that reverses it, which both print. If a command refuses, follow its hint; if it names
a permission, ask the user for it.
`;
