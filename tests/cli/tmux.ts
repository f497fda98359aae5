import assert from "node:assert/strict";
import { has, sleep } from "../support/machine.ts";

export const TMUX = { needs: has("tmux") };

/** A real terminal of 80 by 24 with a shell in it. */
export async function openTerminal(machine) {
  const tmux = async (...args) =>
    (await machine.spawn(["tmux", "-u", "-S", machine.path("../tmux"), ...args])).stdout;
  await machine.sh(
    `LANG=C.UTF-8 tmux -u -S ../tmux new-session -d -x 80 -y 24 "env PATH='$PATH' PS1='$ ' bash --norc" >/dev/null 2>&1`,
  );
  return {
    tmux,
    type: (...keys) => tmux("send-keys", ...keys),
    /** Waits until the screen matches, and gives it; with `colours`, its escape sequences too. */
    async shows(pattern, { colours = false } = {}) {
      let screen;
      for (let tries = 0; tries < 300; tries++) {
        await sleep(50);
        screen = await tmux("capture-pane", colours ? "-pe" : "-p");
        if (pattern.test(screen)) return screen;
      }
      assert.fail(`The terminal never showed ${pattern}:\n${screen}`);
    },
    [Symbol.asyncDispose]: () => tmux("kill-server"),
  };
}
