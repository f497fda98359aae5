import { Failure } from "../system/failure.ts";

/** Runs a side job whose failure must not stop a transfer, and adds any to `warnings`. */
export async function warnInstead<T>(
  warnings: string[],
  work: () => T | Promise<T>,
): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    warnings.push(error.message);
  }
}
