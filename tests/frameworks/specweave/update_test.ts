import assert from "node:assert/strict";
import { INSTRUCTIONS } from "../../../lib/frameworks/specweave/instructions.ts";
import { test, WINDOWS } from "../../support/machine.ts";

const SKILLS = [".claude/skills/sw-handoff/SKILL.md", ".agents/skills/sw-handoff/SKILL.md"];

async function assertSettled(machine) {
  const before = await machine.files();
  assert.equal(await machine.ok("update"), "Everything is up to date.\n");
  await machine.ok("update --check");
  assert.deepEqual(await machine.files(), before);
}

for (
  const [form, save] of [["LF", (text) => text], ["CR", (text) => text.replaceAll("\n", "\r")], [
    "a BOM and CRLF",
    (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`,
  ]]
) {
  test(`the old stop-on-usage text is replaced and every other byte kept, with ${form}`, async (machine) => {
    machine.copyFixture("specweave/spec-tasks/project");
    const paths = ["AGENTS.md", "CLAUDE.md", ...SKILLS];
    const originals = paths.map((path) => machine.read(path));
    paths.forEach((path, at) => machine.write(path, save(originals[at])));
    const check = await machine.run("update --check");
    assert.deepEqual([check.code, machine.read("AGENTS.md")], [1, save(originals[0])]);
    assert.match(await machine.ok("update"), /^AGENTS\.md: updated\n- \*\*Handoff in two words/);
    const expected = originals.map((text) =>
      save(text.replace(/^(\*\*Handoff in two words|To hand off by itself).*/m, () => INSTRUCTIONS))
    );
    assert.deepEqual(paths.map((path) => machine.read(path)), expected);
    await assertSettled(machine);
  });
}

test("a plain repository gets the instructions, and the user's own words stay", async (machine) => {
  await machine.sh(
    "git init -q; mkdir sub; printf '**Handoff.** Ours goes by mail.' > AGENTS.md; echo Mine > CLAUDE.md",
  );
  machine.write(
    SKILLS[1],
    "# sw-handoff\n\n## Hand off by itself\n\nRun it and stop.\n\n- Really.\n\n## Pick up\n",
  );
  await machine.ok("update", { cwd: "sub" });
  assert.equal(machine.read("AGENTS.md"), `**Handoff.** Ours goes by mail.\n\n${INSTRUCTIONS}\n`);
  assert.equal(machine.read("CLAUDE.md"), "Mine\n\n@AGENTS.md\n");
  assert.match(
    machine.read(SKILLS[0]),
    /^---\nname: sw-handoff\n[^]*~\/\.specweave\/bin\/specweave pickup/,
  );
  assert.equal(machine.read(SKILLS[1]), `# sw-handoff\n\n${INSTRUCTIONS}\n\n## Pick up\n`);
  await assertSettled(machine);
});

test("a CLAUDE.md that is a link to AGENTS.md stays one, and no skill is written through a link", {
  needs: !WINDOWS,
}, async (machine) => {
  await machine.sh(
    "git init -q; echo Mine > AGENTS.md; ln -s AGENTS.md CLAUDE.md; mkdir ../shared; ln -s ../shared .agents",
  );
  assert.match(await machine.ok("update"), /\.agents.*skipped, since it is behind a link/);
  assert.equal(machine.read("CLAUDE.md"), `Mine\n\n${INSTRUCTIONS}\n`);
  assert.equal(await machine.sh("ls ../shared; readlink CLAUDE.md"), "AGENTS.md");
});
