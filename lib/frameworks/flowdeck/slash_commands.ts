import { PROGRAM_FROM_HOME } from "../../store/program.ts";

/** Both tools run a command in this form themselves, so it does not depend on the model. */
const output = (name: string) => `!\`${PROGRAM_FROM_HOME} ${name} 2>&1 || true\``;

const COMMANDS = {
  "fd-checkpoint": {
    description: "Save the planning state",
    body: `${
      output("fd-checkpoint")
    }\n\nTell the user the result above in one line. Change no file.`,
  },
  "fd-resume": {
    description: "Carry on from the saved planning state",
    body: `${output("fd-resume")}

If the result above lists blockers, show them and stop. Otherwise read the plan and carry on with the
next step, ticking each step in the plan as you finish it.`,
  },
  // The title is the user's text, so it is never put into a shell line here.
  "fd-task": {
    description: "Start a topic and plan it",
    body: `The user wants to start this task: $ARGUMENTS

Choose a short title of plain words and run \`${PROGRAM_FROM_HOME} fd-task "<title>"\`. Then
replace the sample steps in the plan that it names with real ones, in the same form, and show the plan.`,
  },
  "fd-done": {
    description: "Close the active topic",
    body: `${
      output("fd-done")
    }\n\nTell the user the result above. If it was refused, say what is left.`,
  },
};

/** The text of each slash command, by its name. */
export const SLASH_COMMANDS: Record<string, string> = Object.fromEntries(
  Object.entries(COMMANDS).map(([name, { description, body }]) => [
    name,
    `---
# Written by \`specweave auto-handoff on\`, and removed by \`off\`.
description: ${description}
allowed-tools: Bash(${PROGRAM_FROM_HOME} ${name}:*), Bash(true)
disable-model-invocation: true
---

${body}
`,
  ]),
);
