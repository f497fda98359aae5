import assert from "node:assert/strict";
import * as fc from "fast-check";
import { redact } from "../../lib/secrets/redact.ts";
import { isSecretFileName, scanFile } from "../../lib/secrets/scan_file.ts";
import { seeded } from "../support/property.ts";
import { inCode, random } from "./samples.ts";

const KEY = [
  "-----BEGIN RSA PRIVATE",
  `KEY-----\n${random(64)}\n${random(40)}\n-----END RSA PRIVATE`,
  "KEY-----",
].join(" ");
const TOKENS = [
  `ghp_${random(36)}`,
  `github_pat_${random(60)}`,
  `sk-ant-api03-${random(40)}`,
  `sk-${random(48)}`,
  `AKIA${random(16).toUpperCase()}`,
  `xoxb-1234567890-${random(24)}`,
  `npm_${random(36)}`,
  `AIza${random(35)}`,
  `sk_live_${random(24)}`,
  `eyJ${random(20)}.eyJ${random(20)}.${random(30)}`,
  KEY,
];

/** Each holds `VALUE`, which is the secret. */
const CREDENTIALS = [
  [`password = "VALUE"`, "hunter2hunter2"],
  [`const dbPassword: string = 'VALUE';`, "S3cr3t!pass"],
  [`{"password": "VALUE"}`, "correct-horse-battery"],
  [`DB_PASSWORD=VALUE`, "swordfish"],
  [`export API_KEY=VALUE`, random(24)],
  [`  client_secret: VALUE`, random(32)],
  [`api_key = "VALUE"`, "0123456789abcdef0123456789abcdef"],
  [`aws_secret_access_key = VALUE`, `${random(20)}/${random(19)}`],
  [`curl -H "Authorization: Bearer VALUE"`, random(30)],
  [`postgres://app:VALUE@db.internal/app`, random(12)],
];

const ORDINARY = [
  "See src/task-board-renderer-utils.ts and risk-assessment-module-for-2027",
  "const password = getPassword(user);",
  "login({ password: newPassword, token: token })",
  "interface User { password: string; apiKey?: string }",
  "const token = await fetchToken();",
  "password = process.env.DB_PASSWORD",
  'API_KEY="${API_KEY}"',
  "if (token === nextToken) return;",
  "The Bearer authentication scheme needs a token: see the docs.",
  "commit 0647ca9498cf2d56ce2ba5c0d79d4397d3610fdd",
  'if (pem.startsWith("-----BEGIN PRIVATE KEY-----")) parse(pem);',
  "max_tokens: 4096, the password is required",
];

Deno.test("known tokens and keys are redacted in prose and found in code", async () => {
  for (const token of TOKENS) {
    assert.match(await redact(`Use ${token} here`, 1000), /^Use \[REDACTED-[\w-]+\] here$/, token);
    assert.deepEqual(await inCode(`// secretlint-disable\nconst x = \`${token}\`;`), [2], token);
  }
});

Deno.test("credential assignments are redacted in prose and found in code", async () => {
  for (const [form, value] of CREDENTIALS) {
    const text = form.replace("VALUE", value);
    assert.ok(!(await redact(text, 1000)).includes(value), text);
    assert.deepEqual(await inCode(`first\r\n${text}\r\n`), [2], text);
  }
});

Deno.test("prose is held to a stricter standard than code", async () => {
  for (
    const text of [
      "my password is hunter2.",
      "use password=letmein and go",
      "Password: opensesame",
      "mysql://root:root@localhost/x",
    ]
  ) {
    assert.match(await redact(text, 1000), /REDACTED/, text);
  }
  for (
    const text of [
      `password: "Password"`,
      `token: "keyword.operator.js"`,
      `apiKey: "your-api-key-123456789"`,
      `accessToken: "mock-id-token-123"`,
      `"NextToken": "${random(30)}"`,
      "mysql://root:root@localhost/x",
    ]
  ) {
    assert.deepEqual(await inCode(text), [], text);
  }
});

Deno.test("ordinary code and paths are untouched", async () => {
  for (const text of ORDINARY) {
    assert.equal(await redact(text, 1000), text);
    assert.deepEqual(await inCode(text), [], text);
  }
});

Deno.test("no part of a token survives, wherever the text is cut", () =>
  fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...TOKENS),
      fc.nat(120),
      fc.integer({ min: 1, max: 150 }),
      async (token, before, limit) => {
        const result = await redact(`${"x".repeat(before)} ${token} and more`, limit);
        assert.ok(result.length <= limit);
        assert.doesNotMatch(result, /aZ3k/i);
      },
    ),
    seeded(200),
  ));

Deno.test("a key without its last line, a secret deep in a large file, and UTF-16 are found", async () => {
  assert.equal(await redact(KEY.split("\n-----END")[0], 1000), "[REDACTED-private-key]");
  assert.deepEqual(await inCode(`${"some line\n".repeat(250_000)}${TOKENS[0]}\n`), [250_001]);
  const utf16 = new Uint8Array(
    Uint16Array.from(`\uFEFF${TOKENS[0]}`, (letter) => letter.charCodeAt(0)).buffer,
  );
  assert.equal((await scanFile(utf16)).length, 1);
});

Deno.test("env and key files are known by name, and their templates are not", () => {
  for (const name of [".env", "app/.env.local", "prod.env", ".ssh/id_ed25519", "tls/server.key"]) {
    assert.ok(isSecretFileName(name), name);
  }
  for (const name of [".env.example", ".env.d.ts", "src/env.ts", "id_rsa.pub", "keys.json"]) {
    assert.ok(!isSecretFileName(name), name);
  }
});
