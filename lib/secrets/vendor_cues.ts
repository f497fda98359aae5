/**
 * How the keys begin that secretlint's rules know, and the rest of their word. It matches wherever
 * one of those rules could; a test fails when the preset gains a rule.
 */
export const VENDOR_KEY = new RegExp(
  "(?:" +
    [
      "(?:npm|gsk|hf|lin_api|ntn|shp(?:pa|ca|at|ss)|[sr]k_(?:live|test)|gh[pousr]|github_pat)_",
      "(?:glc|glsa|vc[piark]|dckr_pat|figd|cf(?:k|ut|at))_",
      "(?:sk|glpat|tskey)-|hv[sbr]\\.|ops_ey|dapi",
    ].join("|") +
    ")[\\w+/=.-]{20,}|(?:xox[bpaor]-|xapp-|SG\\.)[\\w.-]{3,}",
  "g",
);

/** Whether secretlint could find anything. Loading and running it is most of the cost of a scan. */
export function mayHoldVendorKey(text: string): boolean {
  return text.search(VENDOR_KEY) >= 0 ||
    text.includes("PRIVATE KEY") || /hooks\.slack\.com|secret_?access_?key/i.test(text);
}
