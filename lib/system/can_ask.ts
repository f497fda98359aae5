/** Whether there is a person at a terminal to answer a prompt. */
export function canAsk(): boolean {
  return Deno.stdin.isTerminal() && Deno.stderr.isTerminal();
}
