import assert from "node:assert/strict";
import { redactQuickly } from "../../lib/secrets/redact_quickly.ts";
import { hex, random, VENDOR_KEYS } from "./samples.ts";

Deno.test("credentials on a command line are hidden, and the rest stays", () => {
  for (
    const line of [
      "deploy --password VALUE --verbose",
      "deploy --api-token=VALUE now",
      "mysql -u root -pVALUE shop",
      "curl -su admin:VALUE https://api.internal/v1",
      "curl --user 'admin:VALUE' https://api.internal/v1",
      "STRIPE_KEY=VALUE npm start",
      "cd db && MYSQL_PWD=VALUE ./migrate",
      "sshpass -p VALUE ssh box",
      "docker login -u me -p VALUE ghcr.io",
      "redis-cli -h cache -a VALUE ping",
      "echo VALUE | docker login --password-stdin",
      "npm config set //registry.internal/:_authToken VALUE",
      "psql postgres://app:VALUE@localhost/app",
    ]
  ) {
    const hidden = redactQuickly(line.replace("VALUE", "opensesame"), 500);
    assert.equal(hidden.replace(/\[REDACTED-[\w-]+\]/, "VALUE"), line);
  }
  assert.equal(
    redactQuickly(`x --password "two words" y`, 99),
    "x --password [REDACTED-credential] y",
  );
});

Deno.test("vendors' keys and unknown random words are hidden without secretlint", () => {
  const unknown = [random(24), hex(32), `${random(13)}/${random(9)}+${random(15)}=`];
  for (const key of [...Object.values(VENDOR_KEYS), ...unknown]) {
    const hidden = redactQuickly(`run ${key} now`, 2000);
    assert.match(hidden, /^run \S*\[REDACTED-[\w-]+\] now$/, key);
    assert.doesNotMatch(hidden, /aZ3?k|9f86/, key);
  }
});

Deno.test("paths, names, URLs and commit ids stay readable", () => {
  for (
    const line of [
      `git show ${hex(40)} -- src/components/UserProfileSettingsPanel.test.tsx`,
      `git diff ${hex(7)}..${hex(12)} && docker pull app@sha256:${hex(64)}`,
      `curl -fsSL https://github.com/denoland/deno/blob/${hex(40)}/README.md`,
      "rm -rf /tmp/build-2027-01-04T13-40-53/x86_64-unknown-linux-gnu/libssl1.1_amd64.deb",
      "cat ~/.claude/projects/3f2b8c1e-9d4a-4b7e-8f21-6c5d0a9e7b13.jsonl",
      "mv db/migrate/20270104134053_add_oauth2_tokens_to_users.rb docs/task-board-renderer-utils.md",
      "mkdir -p out && docker run -p 8080:80 -u 1000:1000 app && git push -u origin main",
      'deploy --token "$TOKEN" --password-file ./secret.txt --max-tokens 4096',
      "NODE_ENV=test SSH_KEY=~/.ssh/id_ed25519 npm_config_update_notifier_enabled=false make",
    ]
  ) assert.equal(redactQuickly(line, 500), line);
});

Deno.test("a key is hidden where the limit cuts it or a control character splits it", () => {
  assert.equal(redactQuickly(`run ${random(40)}`, 12), "run [REDACT…");
  assert.equal(redactQuickly(`${random(12)}\x1b[0m${random(12)}\r\n`, 99), "[REDACTED-key]");
});

Deno.test("it imports nothing but this project's files, and has no use for Buffer", () => {
  const files = new Set([import.meta.resolve("../../lib/secrets/redact_quickly.ts")]);
  for (const file of files) {
    const source = Deno.readTextFileSync(new URL(file));
    assert.doesNotMatch(source, /\bBuffer\b|import\(|from "[^.]/, file);
    for (const [, path] of source.matchAll(/from "(.*)"/g)) files.add(new URL(path, file).href);
  }
  assert.ok(files.size > 5);
});
