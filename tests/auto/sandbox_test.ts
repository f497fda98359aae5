import assert from "node:assert/strict";
import { join } from "node:path";
import { test, WINDOWS } from "../support/machine.ts";

test("Deno refuses the sandbox a socket, other programs and writes outside ~/.specweave", async (machine) => {
  // The probe's parent may do anything, so each refusal is the sandbox's own.
  const probe = [Deno.execPath(), "run", "-A", join(import.meta.dirname, "sandbox_probe.ts")];
  const { stdout, stderr } = await machine.spawn(probe, {
    env: { DENO_DIR: Deno.env.get("DENO_DIR"), LD_LIBRARY_PATH: "/opt/lib" },
  });
  assert.ok(stdout, stderr);
  assert.deepEqual(JSON.parse(stdout), {
    "listen": "NotCapable",
    "connect": "NotCapable",
    "write in the project": "NotCapable",
    "write in the home folder": "NotCapable",
    "start another program": "NotCapable",
    "write in our folder": "allowed",
    "start git": "allowed",
  });
});

test(
  "the installed program's hook and save go through that sandbox",
  { needs: !WINDOWS },
  async (machine) => {
    await machine.repository();
    // Only the sandbox takes this variable away.
    await machine.fakeGit(`echo "[$LD_LIBRARY_PATH]" >> "${machine.root}/seen"`);
    const env = { LD_LIBRARY_PATH: "/opt/lib" };
    machine.enable();
    assert.ok(await machine.turn({}, { env }));
    await machine.save({ env });
    assert.deepEqual(new Set(machine.read("../seen").trim().split("\n")), new Set(["[]"]));
  },
);

test("~/.specweave itself may be a link", { needs: !WINDOWS }, async (machine) => {
  await machine.repository();
  await machine.sh("mv ~/.specweave ../disk; ln -s $PWD/../disk ~/.specweave; echo x > a.txt");
  machine.enable();
  assert.equal((await machine.turn()).files, 1);
});
