import assert from "node:assert/strict";
import widthOf from "string-width";
import { cut, wrapped } from "../../cli/browser/fit.ts";
import { ItemList } from "../../cli/browser/item_list.ts";
import { PreviewPane } from "../../cli/browser/preview_pane.ts";
import { lines, startAgent } from "../support/agent.ts";
import { test, until } from "../support/machine.ts";
import { openTerminal, TMUX } from "./tmux.ts";

const PLAN = `${"消費税をカートに追加する🙂".repeat(4)}\n\x1b]0;owned\x07${lines("plan", 40)}`;

/** Two turns: one writes a plan, and the next writes notes and loses the plan. */
async function loseThePlan(machine) {
  await machine.repository();
  const agent = await startAgent(machine, { quick: true });
  const request = "カートに消費税を追加して、合計を表示してください \x1b]0;owned\x07";
  await agent.turn(request, () => agent.write("計画.md", PLAN));
  await agent.turn("Tidy up", async () => {
    await agent.shell("git clean -fdq");
    await agent.write("notes.txt", lines("note", 3));
  });
}

function assertDividerAt(screen, column) {
  const columns = screen.match(/^.*(?=│)/gm).map((left) => widthOf(left));
  assert.deepEqual(new Set(columns), new Set([column]), screen);
}

async function agree(terminal, question) {
  await terminal.shows(question);
  await terminal.type("y");
  await terminal.shows(/\(y\/N\) +Y/);
  await terminal.type("Enter");
}

test(
  "the browser shows, filters, scrolls and resizes, and puts the terminal back",
  TMUX,
  async (machine) => {
    await loseThePlan(machine);
    await using terminal = await openTerminal(machine);
    await terminal.type("stty -g > ../before; specweave restore; echo exit $?", "Enter");
    await terminal.shows(/^> .*still lost: 41 lines[^]*Enter or \^R recover it/m);
    await terminal.type("Down");
    assertDividerAt(await terminal.shows(/^> .*claude[^]*│ 計画\.md\n[^]*AFTER this turn/m), 35);
    await terminal.type("Down");
    assertDividerAt(
      await terminal.shows(/^> .*lost 41 lines[^]*-消費税[^]*\^R recover it.*BEFORE this loss/m),
      35,
    );
    await terminal.shows(/\[31m\S*-plan_1 /, { colours: true });
    await terminal.type("PageDown", "PageDown", "PageDown");
    await terminal.shows(/-plan_39 /);
    await terminal.type("Right");
    assertDividerAt(await terminal.shows(/^> .*claude[^]*write notes\.txt[^]*← steps/m), 35);
    await terminal.type("Left", "消費税");
    assert.doesNotMatch(await terminal.shows(/Filter: 消費税[^]*…\s*│[^]*\+消費税/), /Tidy/);
    await terminal.tmux("resize-window", "-x", "120", "-y", "30");
    assertDividerAt(await terminal.shows(/^─{120}$[^]*Esc leave/m), 52);
    await terminal.type("x");
    await terminal.shows(/Nothing matches/);
    await terminal.type("Escape");
    await terminal.shows(/restore; echo exit \$\?\nCancelled\. Nothing was changed\nexit 1/);
    await terminal.type("stty -g | cmp - ../before; echo same $?", "Enter");
    await terminal.shows(/^same 0/m);
    const state = await terminal.tmux(
      "display",
      "-p",
      "#{alternate_on} #{cursor_flag} #{wrap_flag} #T",
    );
    assert.match(state, /^0 1 1 (?!owned)/);

    await terminal.type("clear; specweave restore", "Enter");
    await terminal.shows(/Tidy up/);
    await terminal.type("Down", "Down");
    await terminal.shows(/BEFORE this loss/);
    await terminal.type("Enter");
    await agree(terminal, /write {2}計画\.md.*\n {2}delete notes\.txt[^]*Restore\?/);
    await terminal.shows(/To undo: /);
    assert.equal(machine.read("計画.md"), PLAN);
  },
);

test(
  "the browser undoes a turn, and recovers a loss that no hook has seen",
  TMUX,
  async (machine) => {
    await loseThePlan(machine);
    await using terminal = await openTerminal(machine);
    await terminal.type("specweave restore --dry-run", "Enter");
    await terminal.shows(/Tidy up/);
    await terminal.type("Down");
    await terminal.shows(/\^Z undo this turn/);
    await terminal.type("C-z");
    await terminal.shows(
      /The claude turn of .*"Tidy up":\n {2}write {2}計画\.md.*\n {2}delete notes/,
    );

    await machine.sh("rm notes.txt");
    await terminal.type("clear; NO_COLOR=1 specweave recover", "Enter");
    const screen = await terminal.shows(/^> .*lost: 3 lines[^]*-note_2/m, { colours: true });
    assertDividerAt(screen, 35);
    assert.ok(!screen.includes("\x1b["));
    await terminal.type("Down");
    assertDividerAt(
      await terminal.shows(/What comes back:\n.*write {2}計画\.md \+41[^]*git clean/),
      35,
    );
    await terminal.type("Enter");
    await agree(terminal, /Recover\?/);
    await terminal.shows(/Recovered/);
    assert.deepEqual([machine.read("計画.md"), machine.exists("notes.txt")], [PLAN, false]);

    await machine.sh("rm 計画.md");
    await terminal.type("clear; specweave restore", "Enter");
    assertDividerAt(await terminal.shows(/^> .*lost: 41 lines.*What comes back/m), 35);
    await terminal.type("C-r");
    await agree(terminal, /Recover\?/);
    await terminal.shows(/Recovered/);
    assert.equal(machine.read("計画.md"), PLAN);
  },
);

test(
  "a huge diff is cut, and a git that hangs does not hold up the keys",
  TMUX,
  async (machine) => {
    await machine.repository();
    await machine.sh("specweave save -m small; seq 100000 > huge.txt; specweave save -m huge");
    await using terminal = await openTerminal(machine);
    await terminal.type("specweave restore; echo exit $?", "Enter");
    await terminal.shows(/1-18 of 20\d\d /);
    await terminal.type("-N", "130", "PageDown");
    await terminal.shows(/Cut here/);
    await machine.fakeGit("exec sleep 600");
    await terminal.type("Down", "Up", "Down");
    await terminal.shows(/┃ "small"/);
    await terminal.type("Up");
    await until(() => machine.processes().some(({ command }) => command.startsWith("sleep")));
    await terminal.type("C-c");
    await terminal.shows(/^exit 1/m);
  },
);

Deno.test("lines fit a pane without a wide character being split, or a control one kept", () => {
  const textOf = (line) => [line].flat(Infinity).join("");
  assert.deepEqual(wrapped("a日本語\t\x1b[2J\x9bb\r", 4).map(textOf), ["a日", "本語", "  b"]);
  assert.deepEqual(["日本", "日本語", "👩‍👩‍👧abc"].map((text) => textOf(cut(text, 4))), [
    "日本",
    "日…",
    "👩‍👩‍👧a…",
  ]);
});

Deno.test("a list loads more only as the selection moves", async () => {
  await using list = new ItemList(async function* () {
    for (let id = 0;; id++) yield { id };
  }, { filter: "", isExpanded: false });
  await list.fill(() => {});
  const first = list.items.length;
  list.move(Infinity);
  await list.fill(() => {});
  assert.deepEqual([list.items.length, list.visible(2).map(({ id }) => id)], [2 * first - 1, [
    first - 2,
    first - 1,
  ]]);
});

Deno.test("a preview is given up when the selection moves", async () => {
  const [started, shown] = [Promise.withResolvers(), Promise.withResolvers()];
  await using pane = new PreviewPane(shown.resolve);
  pane.show({
    preview: (signal) =>
      new Promise((resolve) => started.resolve(signal.onabort = () => resolve(["stale"]))),
  });
  await started.promise;
  pane.show({ preview: () => ["fresh"] });
  await shown.promise;
  assert.deepEqual(pane.view({ columns: 10, rows: 5 }).rows, [["fresh"]]);
});
