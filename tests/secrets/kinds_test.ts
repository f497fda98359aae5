import assert from "node:assert/strict";
import { rules } from "@secretlint/preset";
import { redact } from "../../lib/secrets/redact.ts";
import { redactQuickly } from "../../lib/secrets/redact_quickly.ts";
import { findVendorKeys } from "../../lib/secrets/secretlint.ts";
import { mayHoldVendorKey } from "../../lib/secrets/vendor_cues.ts";
import { hex, inCode, random, VENDOR_KEYS } from "./samples.ts";

const PASSWORDS = ["Tr0ub4dor!x", "swordfish", random(14)];
const LOGINS = PASSWORDS.map((password) => btoa(`deploy:${password}`));
const TOKENS = [random(32), hex(40)];
const NO_SECRETS = [
  "${DB_PASS}",
  "{{password}}",
  "{password}",
  "%s",
  "changeme",
  "your_password",
  "********",
  "password",
];

/** Forms with `VALUE` in the place of the secret, and the values to try there. */
const KINDS = {
  "connection strings": [PASSWORDS, [
    `"Default": "Server=db.internal;Database=shop;User Id=sa;Password=VALUE;"`,
    `<add name="Db" connectionString="Password=VALUE; Data Source=db; User ID=sa" />`,
    `connect("Driver={ODBC Driver 18};Server=db;Uid=app;Pwd=VALUE")`,
    `url: jdbc:sqlserver://db:1433;databaseName=shop;password=VALUE;encrypt=true`,
    `spring.datasource.url=jdbc:postgresql://db/shop?user=app&password=VALUE&ssl=true`,
    `<url>jdbc:mysql://db/shop?user=app&amp;password=VALUE</url>`,
    `fetch("https://api.internal/login?pwd=VALUE")`,
    `connect("host=db user=app password=VALUE dbname=shop")`,
    `jdbc:oracle:thin:app/VALUE@db:1521/shop`,
    `sql.Open("mysql", "app:VALUE@tcp(db:3306)/shop")`,
  ]],
  "logins in base64": [LOGINS, [
    "_auth=VALUE",
    '//registry.internal/:_auth = "VALUE"',
    '"//registry.internal/:_auth" "VALUE"',
    "  npmAuthIdent: VALUE",
    '{"auths": {"ghcr.io": {"auth": "VALUE"}}}',
  ]],
  "package managers' passwords": [PASSWORDS, [
    "//registry.internal/:_password=VALUE",
    'npmAuthIdent: "deploy:VALUE"',
    "[pypi]\nusername = deploy\npassword = VALUE",
    "machine repo.internal\n  login deploy\n  password VALUE",
    "[pypi]\nPassword: VALUE  ",
    'nexusPassword="VALUE" ',
    "nexusPassword=VALUE",
    "credentials {\n  username 'deploy'\n  password 'VALUE'\n}",
    'BUNDLE_GEMS__INTERNAL__COM: "deploy:VALUE"',
    '{"http-basic": {"repo.internal": {"username": "a", "password": "VALUE"}}}',
  ]],
  "tokens": [TOKENS, [
    "//registry.internal/:_authToken=VALUE",
    '"//registry.internal/:_authToken" "VALUE"',
    '[registry]\ntoken = "VALUE"',
    "---\n:rubygems_api_key: VALUE",
    '{"github-oauth": {\n"github.com": "VALUE"}}',
    '<apikeys>\n<add key="https://nuget.internal/v3" value="VALUE" />',
    "run: cargo login VALUE",
    "https://api.internal/v1?page=2&access_token=VALUE",
    "DefaultEndpointsProtocol=https;AccountName=shop;AccountKey=VALUE",
    "<clientSecret>VALUE</clientSecret>",
  ]],
  "passwords in XML": [PASSWORDS, [
    "<server><id>nexus</id><password>VALUE</password></server>",
    "<db.password>\n  <![CDATA[VALUE]]>\n</db.password>",
    '<user username="admin"\n password="VALUE" roles="manager"/>',
    '<add key="ClearTextPassword" value="VALUE" />',
    "<property value='VALUE' name='jdbc.password'/>",
    '<property name="hibernate.connection.password">VALUE</property>',
    "<name>ssl.keystore.password</name>\n<value>VALUE</value>",
  ]],
};

for (const [kind, [values, forms]] of Object.entries(KINDS)) {
  Deno.test(`${kind} stop a push and are redacted; stand-ins pass`, async () => {
    for (const form of forms) {
      const line = form.split("VALUE")[0].split("\n").length;
      for (const value of values) {
        for (const end of ["\n", "\r\n"]) {
          const text = `${form.replace("VALUE", value)}\n`.replaceAll("\n", end);
          assert.deepEqual(await inCode(text), [line], text);
          assert.ok(!(await redact(text, 999) + redactQuickly(text, 999)).includes(value), text);
        }
      }
      for (const text of NO_SECRETS.map((value) => form.replace("VALUE", value))) {
        assert.deepEqual(await inCode(text), [], text);
      }
    }
  });
}

Deno.test("a password may hold a quoted semicolon, an accent or a dot", async () => {
  for (const value of ["{k9;Lm2xq}", "'k9;Lm2xq'", "Grün2024x", "Wint3r.Sun"]) {
    assert.deepEqual(await inCode(`"Server=db;Uid=app;Pwd=${value};"`), [1], value);
  }
});

Deno.test("code that handles such credentials passes", async () => {
  for (
    const text of [
      'const cs = "Server=" + host + ";Password=" + password + ";";',
      `cs = "Server=db;Password='" + secret + "';"`,
      "connect(host=host,user=user,password=credentials)",
      "o.user=a;password=options.value;x&&y.password=something",
      '<string name="password">Passwort</string>',
      '<input type="password" name="password" value="Kennwort" />',
      "<password>{COQLCE6DU6GtcS5P=}</password><passwordLength>twelve</passwordLength>",
      '{"auth": "required", "auths": {}}',
      `_auth=${btoa("user:password")}`,
      'BUNDLE_BUILD__NOKOGIRI: "--with-xml2:system"',
    ]
  ) assert.deepEqual(await inCode(text), [], text);
});

Deno.test("keys that are public by design pass, and their secret twins do not", async () => {
  const part = (value) => btoa(JSON.stringify(value)).replaceAll("=", "");
  const jwt = (role) =>
    `${part({ alg: "HS256" })}.${part({ iss: "supabase", ref: random(200), role })}.${random(43)}`;
  const google = `AIza${random(35)}`;
  const firebase =
    `const config = {\n  apiKey: "${google}",\n  authDomain: "shop.firebaseapp.com",\n};\n`;
  for (
    const text of [
      firebase,
      `VITE_FIREBASE_API_KEY=${google}`,
      `"mobilesdk_app_id": "1:2:android:3", "api_key": [{ "current_key": "${google}" }]`,
      `<key>API_KEY</key>\n\t<string>${google}</string>\n<key>GOOGLE_APP_ID</key>`,
      `SUPABASE_API_KEY=${jwt("anon")}`,
      `headers: { Authorization: "Bearer ${jwt("anon")}" }`,
      `apiKey: "sb_publishable_${random(31)}"`,
      `STRIPE_API_KEY=pk_live_${random(24)}`,
      `accessToken = "pk.eyJ${random(40)}.${random(22)}"`,
    ]
  ) assert.deepEqual(await inCode(text), [], text);
  for (
    const text of [
      `createClient(url, "${jwt("service_role")}")`,
      `createClient(url, "sb_secret_${random(31)}")`,
      `const key = "${google}";`,
      `new GoogleGenAI({ apiKey: "${google}" });\n${firebase}`,
      `GEMINI_API_KEY=${google}\nFIREBASE_AUTH_DOMAIN=shop.firebaseapp.com`,
    ]
  ) assert.deepEqual(await inCode(text), [1], text);
});

Deno.test("secretlint is asked wherever one of its rules could match", async () => {
  const unused = ["gcp", "basicauth", "database-connection-string", "filter-comments"];
  assert.deepEqual(
    rules.map(({ meta }) => meta.id.replace(/.*-rule-/, "")).sort(),
    [...Object.keys(VENDOR_KEYS), ...unused].sort(),
  );
  for (const [rule, key] of Object.entries(VENDOR_KEYS)) {
    assert.ok((await findVendorKeys(key)).some(({ kind }) => kind === rule), rule);
    assert.ok(mayHoldVendorKey(key), rule);
  }
});

Deno.test("a long repetition of any form's beginning takes no more than linear time", async () => {
  const starts = Object.values(KINDS).flatMap(([, forms]) =>
    forms.map((form) => form.split("VALUE")[0])
  );
  const cues = `${starts.join("\n")}\n`;
  const began = performance.now();
  for (const unit of [...starts, "a", " ", "<a ", "?a", "-", "eyJ", "curl -u ", "mysql "]) {
    const text = cues + unit.repeat(30_000 / unit.length);
    await inCode(text);
    redactQuickly(text, text.length);
  }
  assert.ok(performance.now() - began < 10_000);
});
