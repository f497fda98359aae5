import type { Match, Rule } from "./rule.ts";
import { fromBase64, isPassword, isToken } from "./values.ts";

const KIND = "registry-credential";

/** Credentials as package managers and registries keep them. NuGet's and Maven's are XML. */
export const REGISTRY_CREDENTIALS: Rule[] = [
  {
    // npm's and Yarn's settings, and Docker's config.json.
    kind: KIND,
    cues: ["_auth", "authident", 'auth"'],
    pattern:
      /(?:(?<!\w)_auth|config__auth|npmAuthIdent|"auth)\\?["']?[ \t]{0,8}[=: ][ \t]{0,8}\\?["']?(?<secret>[^\s"'`\\]{8,8192})/dgi,
    accepts: (match) => {
      const isPlain =
        /AuthIdent\W+$/.test(match.text.slice(Math.max(0, match.start - 40), match.start)) &&
        match.value.includes(":");
      return isLogin(isPlain ? match.value : fromBase64(match.value), match);
    },
  },
  {
    kind: KIND,
    cues: ["_authtoken", "_password", "npmauthtoken"],
    pattern:
      /(?:(?:^|\/:)_(?:authToken|password)"?(?: ?= ?| )|npmAuthToken: )["']?(?<secret>[\w+/=.-]{8,4096})["']?(?=\s|$)/dgm,
    accepts: isPassword,
  },
  {
    // A whole Docker config.json in a Kubernetes secret.
    kind: KIND,
    cues: [".dockerconfigjson"],
    pattern: /\.dockerconfigjson"?: {0,8}["']?(?<secret>e[yw][\w+/=]{40,8192})/dg,
  },
  {
    // .netrc
    kind: KIND,
    cues: ["login"],
    pattern:
      /(?:\bmachine[ \t]{1,8}\S{1,256}|^default)(?:\s{1,16}(?:login|account|port)[ \t]{1,8}\S{1,128}){1,3}\s{1,16}password[ \t]{1,8}"?(?<secret>[^\s"'`\\]{1,256})/dgm,
    accepts: isPassword,
  },
  {
    // .pypirc, and Poetry's auth.toml.
    kind: KIND,
    cues: ["pypi]", "[distutils]", "[http-basic"],
    pattern:
      /^[ \t]{0,8}password[ \t]{0,8}[=:][ \t]{0,8}"?(?<secret>[^\s"'()]{1,256})"?[ \t]{0,64}$/dgim,
    accepts: isPassword,
  },
  {
    // gradle.properties
    kind: KIND,
    cues: ["password", "gpr.key", "gradle.publish."],
    pattern:
      /^(?:(?:maven|nexus|ossrh|sonatype|artifactory|repo|store|key|signing|systemProp)[\w.]{0,32}[pP]assword|gpr\.key|gradle\.publish\.(?:key|secret))(?:=| = (?=\S{0,64}\d))["']?(?<secret>[^\s"'();]{1,256})["']?[ \t]{0,64}$/dgm,
    accepts: isPassword,
  },
  {
    // Groovy needs no sign between a name and its value.
    kind: KIND,
    cues: ["credentials", "signingconfigs"],
    pattern:
      /(?:^|[{;])[ \t]{0,32}(?:store|key)?[pP]assword(?: = | |\()["'](?<secret>[^\s"']{1,256})["']\)?[ \t]{0,8}(?:[;}]|\r?$)/dgm,
    accepts: isPassword,
  },
  {
    // Bundler's `BUNDLE_GEMS__HOST__COM: "user:password"`.
    kind: KIND,
    cues: ["bundle_"],
    pattern:
      /\bBUNDLE_(?!BUILD|MIRROR|LOCAL|GEM__)[A-Z\d]{1,64}__[A-Z\d_/]{1,128}(?:: |=)["']?(?<secret>[^\s"']{1,256})/dg,
    accepts: (match) => match.value.includes(":") ? isLogin(match.value, match) : isToken(match),
  },
  {
    // Composer's auth.json has tokens by host.
    kind: KIND,
    cues: ['-oauth"', '"gitlab-token"', '"bearer"'],
    pattern:
      /(?<="(?:git(?:hub|lab)-oauth|gitlab-token|bearer)":\s{0,8}\{[^{}]{0,512})"[\w.:-]{1,128}":\s{0,8}"(?<secret>[^\s"]{1,512})"/dg,
    accepts: isToken,
  },
  {
    kind: KIND,
    cues: ['"http-basic"'],
    pattern: /"password":\s{0,8}"(?<secret>[^\s"]{1,256})"/dg,
    accepts: isPassword,
  },
  {
    // Cargo and NuGet on a command line.
    kind: KIND,
    cues: ["cargo login", "nuget"],
    pattern:
      /(?:cargo login|nuget(?:\.exe)? setapikey|nuget push\b[^\n]{0,200}? (?:-k|--api-key|-ApiKey)) (?<secret>[\w-]{1,128})/dgi,
    accepts: (match) => isToken({ ...match, textKind: "code" }),
  },
];

/** Whether a text is `user:password`, with a real password. */
function isLogin(text: string, { textKind }: Match): boolean {
  const value = /^[!-9;-~]*:(?!\/\/)([ -~]+)\n?$/.exec(text)?.[1];
  return value !== undefined && isPassword({ value: value.replaceAll(" ", "_"), textKind });
}
