import { commonFields, type Dialect } from "./dialect.ts";

/** The payloads of our OpenCode plugin: the common shape, around OpenCode's own tools. */
export const opencodeDialect: Dialect = {
  name: "opencode",
  title: "OpenCode",
  recognises: (payload) => payload.tool === "opencode",
  read: (payload) => ({
    ...commonFields(payload, { Interrupt: "interrupt" }),
    startDirectory: payload.cwd,
  }),
  readers: ["read", "glob", "grep", "list", "webfetch", "todowrite"],
  calls: {
    bash: { kind: "shell", folder: "workdir" },
    write: { kind: "write", path: "filePath" },
    edit: { kind: "edit", path: "filePath" },
    apply_patch: { kind: "patch", text: "patchText" },
  },
  environment: {
    marks: /^OPENCODE(?!_CONFIG)/,
    transient: /^OPENCODE(_PID|_SESSION_ID)?$/,
  },
  resume: (sessionId) => `opencode --session ${sessionId}`,
};
