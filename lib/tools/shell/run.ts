import type { Target } from "../event.ts";

/** One program that a line will start, with its arguments expanded. */
export interface Run {
  /** In lower case, without its folder or `.exe`. */
  name: string;
  args: string[];
  directory: string;
  /** Its standard input, where the line tells. */
  input: (() => string) | undefined;
  /** A variable that it may have been given. */
  variable(name: string): string | undefined;
  /** The targets of a program that this one starts, here or in `folder`. `NAME=value` can precede it. */
  command(argv: string[], folder?: string): Target[];
  /** The targets of a script that this one runs, with `$0`, `$1` and so on. */
  script(text: string, parameters?: string[]): Target[];
}

/** Says what one program will destroy. */
export type Destroyer = (run: Run) => Target[];
