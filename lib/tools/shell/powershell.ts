/** Respells a PowerShell line so that a Bash parser reads its paths and variables rightly. */
export function fromPowerShell(line: string): string {
  return line
    .replaceAll("\\", "/")
    .replace(/\r\n?/g, "\n")
    .replace(/>\s*\$null\b/gi, ">/dev/null")
    .replace(/\$env:(\w+)/gi, "$${$1}")
    .replace(/(^|[;\n]\s*)\$(\w+)\s*=\s*(?=["'])/g, "$1$2=");
}
