import * as z from "zod";
import { listNames, readText } from "../system/files.ts";
import plugin from "./opencode_plugin.js" with { type: "text" };
import { opencodeDialect } from "./opencode_dialect.ts";
import type { Tool } from "./tool.ts";
import { sharedSkillFolder, todoList, toolFolder } from "./transcript.ts";

/** OpenCode keeps its history in a database, so our plugin sends the conversation along. */
const Payload = z.object({
  prompts: z.catch(z.array(z.string()), []),
  reply: z.catch(z.optional(z.string()), undefined),
  todos: z.catch(todoList("content"), []),
  edited: z.catch(z.array(z.string()), []),
});

const folder = () => `${toolFolder("XDG_CONFIG_HOME", ".config")}/opencode`;

export const opencode: Tool = {
  ...opencodeDialect,
  setup: {
    skillFolder: sharedSkillFolder,
    folder,
    files: ({ steps }) => ({
      "plugins/specweave.js": plugin
        .replace("STEPS = true", `STEPS = ${steps}`)
        .replace("READERS = []", `READERS = ${JSON.stringify(opencodeDialect.readers)}`),
    }),
    fileMoments: [
      "session-start",
      "prompt",
      "before-call",
      "after-call",
      "interrupt",
      "subagent-end",
      "turn",
      "limit",
    ],
    commandFolder: "commands",
    hasFlowDeck() {
      const configs = ["opencode.json", "opencode.jsonc", "config.json"]
        .map((name) => readText(`${folder()}/${name}`) ?? "");
      const plugins = ["plugin", "plugins"].flatMap((name) => listNames(`${folder()}/${name}`));
      return configs.some((text) => /"plugins?"\s*:\s*\[[^\]]*flowdeck/i.test(text)) ||
        plugins.some((name) => /flowdeck/i.test(name));
    },
  },
  readConversation: (payload) => Payload.parse(payload),
  // A last word that starts with `@` would open its file picker, and nothing would be submitted.
  start: { withPrompt: (prompt) => ["--prompt", prompt.replace(/@\S*$/, "$& ")] },
};
