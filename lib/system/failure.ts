/** What a {@linkcode Failure} carries besides its message. */
export interface FailureOptions extends ErrorOptions {
  /** The next step, usually a command. */
  hint?: string;
  /** The process exit code; 1 unless given. */
  exitCode?: number;
  /** Another program fixes the wording, so it is printed without a label. */
  bare?: boolean;
}

/** An expected failure or refusal, worded for the user. */
export class Failure extends Error {
  /** The same in every copy of this class. */
  override readonly name = "Failure";
  /** The next step, usually a command. */
  readonly hint: string | undefined;
  /** The process exit code. */
  readonly exitCode: number;
  /** Whether the message is printed without a label. */
  readonly bare: boolean;

  /** Makes a failure whose message names the action and the cause. */
  constructor(message: string, options: FailureOptions = {}) {
    super(message, options);
    this.hint = options.hint;
    this.exitCode = options.exitCode ?? 1;
    this.bare = options.bare ?? false;
  }
}

/** The message of anything thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
