import type { Rule } from "./rule.ts";

const shape = (kind: string, cues: string[], pattern: RegExp): Rule => ({ kind, cues, pattern });

/**
 * Tokens that are known by their look alone. Secretlint wants each vendor's exact length and
 * checksum, and misses these when they are cut, wrapped or of a newer kind.
 */
export const TOKEN_SHAPES: Rule[] = [
  shape(
    "api-key",
    ["sk-"],
    /(?<![\w-])sk-(?:(?:ant|proj|or)-(?!your)[\w-]{16,}|[\w-]{0,24}[A-Za-z0-9]{20}[\w-]*)/dg,
  ),
  shape("api-key", ["xai-", "aiza"], /(?<![\w-])(?:xai-[A-Za-z0-9]{32,}|AIza[\w-]{35}(?![\w-]))/dg),
  shape("api-key", ["k_live_", "vsk_"], /(?<![\w-])(?:[sr]k_live|vsk)_[A-Za-z0-9]{16,}/dg),
  shape(
    "supabase-key",
    ["sb_secret_", "sbp_"],
    /(?<![\w-])(?:sb_secret_(?!your|x{4})[\w-]{20,}|sbp_[a-f0-9]{40})/dg,
  ),
  shape(
    "github-token",
    ["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"],
    /(?<![A-Za-z0-9])(?:gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,})/dg,
  ),
  shape("gitlab-token", ["glpat-"], /(?<![\w-])glpat-[\w-]{20,}/dg),
  shape(
    "registry-token",
    ["pypi-ag", "rubygems_", "oy2"],
    /(?<![\w+/-])(?:pypi-Ag[\w-]{50,}|rubygems_[a-f0-9]{48}|oy2[a-z0-9]{43}(?!\w))/dg,
  ),
  shape("aws-key", ["akia", "asia"], /(?<![\w+/])(?:AKIA|ASIA)[A-Z0-9]{16}(?![\w+/])/dg),
  shape("slack-token", ["xox"], /(?<![\w-])xox[abprs]-\d[\w-]{9,}/dg),
  shape("jwt", [".eyj"], /(?<![\w-])eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}/dg),
  shape(
    "bearer-token",
    ["bearer "],
    /\bBearer +(?<secret>(?=[\w.~+/-]{0,64}\d)[\w.~+/-]{16,}=*)/dgi,
  ),
  shape(
    "basic-auth",
    ["basic "],
    /\bAuthorization["']?: *["']?Basic +(?<secret>[A-Za-z0-9+/]{16,}=*)/dgi,
  ),
];
