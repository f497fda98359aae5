import { listSome } from "../../lib/system/text.ts";
import type { Switched } from "../../lib/transfer/continue_in.ts";
import { tell, warningLine } from "../output.ts";

/** Says what was done, just before another tool takes the terminal. */
export function tellSwitch({ checkpointId, passed, warnings }: Switched): void {
  tell(
    `Saved checkpoint ${checkpointId}.`,
    passed.length > 0 && `Passed on ${listSome(passed, 20)}.`,
    ...warnings.map((warning) => warningLine(warning)),
  );
}
