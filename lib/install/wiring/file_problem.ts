import { Failure, messageOf } from "../../system/failure.ts";
import { tildePath } from "../../system/home.ts";
import { SettingsError } from "./json_text.ts";

/** Why a tool's file was left alone. */
export interface FileProblem {
  path: string;
  message: string;
  hint: string;
  isUnwritable: boolean;
}

/** Works on one file, turning whatever goes wrong into a report, so that the other files are still done. */
export async function attempt(
  path: string,
  work: () => Promise<unknown>,
): Promise<FileProblem | undefined> {
  try {
    await work();
  } catch (error) {
    const isOwn = error instanceof Failure;
    const isUnwritable = !isOwn && !(error instanceof SettingsError);
    const fix = isUnwritable ? "Make it writable" : "Correct that line";
    return {
      path,
      message: isOwn ? error.message : `Cannot use ${tildePath(path)}: ${messageOf(error)}`,
      hint: isOwn && error.hint || `${fix}, then run the command again`,
      isUnwritable,
    };
  }
}
