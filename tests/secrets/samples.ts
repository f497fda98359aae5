// Keys are put together at run time, so that no scanner takes the tests for a leak.
import { scanFile } from "../../lib/secrets/scan_file.ts";

export const random = (length) => "aZ3kQ9xT7mB2vN8cR5wY1pL6".repeat(20).slice(0, length);
export const hex = (length) => "9f86d081884c7d659a2feaa0c55ad015".repeat(4).slice(0, length);

/** The lines at which the check before a push stops. */
export const inCode = async (text) =>
  (await scanFile(new TextEncoder().encode(text))).map(({ line }) => line);

/** A key for each of secretlint's rules that can match text. */
export const VENDOR_KEYS = {
  "1password": `ops_${btoa(JSON.stringify({ email: random(121) }))}`,
  "anthropic": `sk-ant-api03-${random(93)}AA`,
  "aws": `SecretAccessKey=${random(40)}`,
  "cloudflare": `cfut_${random(40)}${hex(8)}`,
  "databricks": `dapi${hex(32)}`,
  "docker": `dckr_pat_${random(27)}`,
  "figma": `figd_${random(40)}`,
  "github": `ghp_${random(36)}`,
  "gitlab": `glpat-${random(20)}`,
  "grafana": `glsa_${random(32)}_${hex(8)}`,
  "groq": `gsk_${random(52)}`,
  "hashicorp-vault": `hvs.${random(95)}`,
  "huggingface": `hf_${"aZkQxTmBvNcRwYpLs".repeat(2)}`,
  "linear": `lin_api_${random(40)}`,
  "notion": `ntn_12345678901${random(35)}`,
  "npm": `npm_${random(36)}`,
  "openai": `sk-${random(20)}T3BlbkFJ${random(20)}`,
  "privatekey": `-----BEGIN PRIVATE ${"KEY"}-----\nMII${random(200)}\n-----END PRIVATE KEY-----`,
  "sendgrid": `SG.${random(22)}.${random(43)}`,
  "shopify": `shpat_${hex(32)}`,
  "slack": `https://hooks.slack.com/services/T0123/B0123/${random(24)}`,
  "stripe": `sk_test_${random(24)}`,
  "tailscale": `tskey-auth-${random(12)}-${random(32)}`,
  "vercel": `vcp_${random(24)}`,
};
