import { relativeTo, tildePath } from "../system/home.ts";
import { asObject } from "../system/json.ts";
import { type Dialect, type Fields, textOf } from "./dialect.ts";
import type { Call } from "./event.ts";
import { filesOfPatch } from "./patch_files.ts";
import { leadsToFolder, overwritten, resolvePath } from "./shell/paths.ts";
import { readShellLine } from "./shell/shell_line.ts";

/** A payload's call and the folder that it runs in; `undefined` if it provably writes nothing. */
export async function readCall(
  { callId, callName, callInput }: Fields,
  { dialect, directory }: { dialect: Dialect | undefined; directory: string },
): Promise<{ call: Call; directory: string } | undefined> {
  const name = textOf(callName) ?? "unknown tool";
  if (dialect?.readers.includes(name)) return;
  const shape = dialect && Object.hasOwn(dialect.calls, name) ? dialect.calls[name] : undefined;
  const argument = (key: string | undefined) =>
    textOf(key === undefined ? callInput : asObject(callInput)?.[key]);
  const other: Call = { id: textOf(callId), kind: "other", text: name, targets: () => [] };
  const shown = (path: string) => relativeTo(directory, path) || tildePath(path);
  const onFiles = (kind: Call["kind"], paths: string[]): Call =>
    paths.length === 0 ? other : {
      ...other,
      kind,
      text: paths.map(shown).join(", "),
      targets: () => overwritten(directory, paths),
    };

  switch (shape?.kind) {
    case "shell": {
      const text = argument("command");
      if (!text) return { call: other, directory };
      const given = shape.folder && argument(shape.folder);
      const folder = given ? resolvePath(directory, given) : directory;
      const line = await readShellLine(text, {
        directory: folder,
        isPowerShell: shape.isPowerShell,
      });
      if (line.isReadOnly) return;
      const call: Call = { ...other, kind: "shell", text, targets: line.targets };
      return { call, directory: given && leadsToFolder(folder) ? folder : directory };
    }
    case "write":
    case "edit": {
      const path = argument(shape.path);
      return { call: onFiles(shape.kind, path ? [path] : []), directory };
    }
    case "patch":
      return { call: onFiles("edit", filesOfPatch(argument(shape.text) ?? "")), directory };
    case "leave-worktree":
      return { call: { ...other, targets: () => [{ kind: "worktree", directory }] }, directory };
    default:
      return { call: other, directory };
  }
}
