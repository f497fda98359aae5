import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { feed } from "../../lib/system/shell.ts";
import { edits, files, work } from "../support/edits.ts";
import { has, test } from "../support/machine.ts";
import { property } from "../support/property.ts";
import { remoteBranches, secondMachine } from "./second_machine.ts";

const WORK =
  "git switch -qc feature; echo c > c; git add c; git commit -qm c; echo 1 >> a.txt; git add a.txt; echo 2 >> a.txt; echo n > n; git add -N n";

async function transfer(from, to, flags = "") {
  const before = await from.checkout();
  await from.ok(`handoff ${flags}`);
  assert.deepEqual(await from.checkout(), before);
  const result = await to.json(`pickup ${flags}`);
  assert.deepEqual(await to.checkout(), before);
  await to.sh("git fsck --no-dangling");
  return result;
}

property("random work goes from A to B, is changed, and comes back", {
  runs: 14,
  of: fc.tuple(files, work, edits, fc.boolean()),
}, async (a, [base, first, second, commits]) => {
  await a.repository(base);
  await using b = await secondMachine(a);
  await a.sh(first);
  await transfer(a, b);
  await b.sh(`${commits ? "git commit -q --allow-empty -m more" : ""}\n${second}`);
  await transfer(b, a);
});

test("a pickup's undo returns the checkout, and the id then applies it again", async (a) => {
  await a.repository();
  await using b = await secondMachine(a);
  const before = await b.checkout();
  await a.sh(WORK);
  const { undo, handoff } = await transfer(a, b);
  await b.sh(undo);
  assert.deepEqual([await b.checkout(), await b.sh("git branch --list")], [before, "* main"]);
  await b.ok(`pickup ${handoff.commit.slice(0, 7)}`);
  assert.deepEqual(await b.checkout(), await a.checkout());
});

for (const flags of ["--depth 1 --single-branch", "--filter=blob:none"]) {
  test(`work is picked up in a clone made with ${flags}, and handed back`, async (a) => {
    await a.repository();
    await a.sh(
      `for n in 1 2; do echo $n >> b.txt; git commit -qam $n; done; git push -q; git switch -q --detach HEAD~; ${WORK}
      git -C ../remote.git config uploadpack.allowFilter true`,
    );
    await using b = await secondMachine(a, flags);
    await transfer(a, b);
    await b.sh("git commit -qam more; echo x > x");
    await transfer(b, a);
  });
}

test("a branch that has moved on takes the edits on top, also in a shallow clone", async (a) => {
  await a.repository();
  await a.sh(
    "echo mine >> a.txt; specweave handoff; git stash -q; echo later > b.txt; git commit -qam later; git push -q",
  );
  await using b = await secondMachine(a, "--depth 1");
  await b.ok("pickup");
  assert.equal(
    await b.sh("git log -1 --format=%s; git status --porcelain; cat a.txt"),
    "later\n M a.txt\na\nmine",
  );
});

test("a detached HEAD, a conflict, and a repository without a commit travel too", async (a) => {
  a.remote = a.path("../remote.git");
  await a.sh(
    "git init -q --bare ../remote.git; git clone -q ../remote.git . 2>/dev/null; echo 1 > a.txt; git add .; echo 2 >> a.txt",
  );
  await using b = await secondMachine(a);
  await transfer(a, b);
  await b.sh(
    `git commit -qam one; git switch -qc side; echo s > a.txt; git commit -qam s; git switch -q --detach main
    echo d > a.txt; git commit -qam d; git merge side || true`,
  );
  await transfer(b, a);
});

test("filtered files travel as git would commit them", { needs: has("git-lfs") }, async (a) => {
  await a.sh("git lfs install --skip-repo");
  await a.repository(
    "git lfs install; git lfs track '*.bin'; echo '*.txt text eol=crlf' >> .gitattributes; echo old > old.bin",
  );
  await using b = await secondMachine(a);
  await b.sh("git lfs install; git lfs pull");
  await a.sh("echo new > new.bin; printf 'x\\r\\n' > a.txt; specweave handoff");
  assert.match(
    await a.sh("git show wip/main:a.txt wip/main:new.bin", { cwd: a.remote }),
    /^x\nversion https:\/\/git-lfs/,
  );
  await b.ok("pickup");
  assert.deepEqual([b.read("new.bin"), b.read("a.txt")], ["new\n", "x\r\n"]);
});

test("work travels over smart HTTP with credentials, and nothing prompts without them", async (a) => {
  await a.repository();
  await using b = await secondMachine(a);
  await using server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    (request) => serveGit(request, a),
  );
  for (const machine of [a, b]) {
    await machine.sh(`git remote set-url origin http://127.0.0.1:${server.addr.port}/remote.git`);
  }
  await a.sh(WORK);
  await a.refuses("handoff", /terminal prompts disabled[^]*only on this machine/);
  await b.refuses("pickup", /Cannot fetch handoffs from origin/);
  const helper = "!f() { echo username=me; echo password=open; }; f";
  await a.sh(`git config credential.helper '${helper}'`);
  Object.assign(b.env, {
    GIT_CONFIG_COUNT: "1",
    GIT_CONFIG_KEY_0: "credential.helper",
    GIT_CONFIG_VALUE_0: helper,
  });
  await transfer(a, b);
  assert.deepEqual(Object.keys(await remoteBranches(a)), [
    "main",
    "specweave-handoff",
    "wip/feature",
  ]);
});

async function serveGit(request, machine) {
  const body = await request.bytes();
  if (request.headers.get("authorization") !== `Basic ${btoa("me:open")}`) {
    return new Response(null, {
      status: 401,
      headers: { "www-authenticate": 'Basic realm="git"' },
    });
  }
  const { pathname, search } = new URL(request.url);
  const env = {
    ...machine.env,
    GIT_PROJECT_ROOT: machine.root,
    GIT_HTTP_EXPORT_ALL: "1",
    REMOTE_USER: "me",
    PATH_INFO: pathname,
    QUERY_STRING: search.slice(1),
    REQUEST_METHOD: request.method,
    CONTENT_TYPE: request.headers.get("content-type") ?? "",
    HTTP_CONTENT_ENCODING: request.headers.get("content-encoding") ?? "",
    GIT_PROTOCOL: request.headers.get("git-protocol") ?? "",
  };
  const child = new Deno.Command("git", {
    args: ["http-backend"],
    env,
    clearEnv: true,
    stdin: "piped",
    stdout: "piped",
  }).spawn();
  const [{ stdout }] = await Promise.all([child.output(), feed(child, body)]);
  const output = Buffer.from(stdout);
  const end = output.indexOf("\r\n\r\n");
  const headers = output.toString("latin1", 0, end).split("\r\n").map((line) => line.split(": "));
  return new Response(output.subarray(end + 4), { headers });
}
