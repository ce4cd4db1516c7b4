// What pasting from a web page or a chat leaves in a file. A parser that trips over it says only "illegal char".
const PASTE_ERRORS: [sign: RegExp, advice: string][] = [
  [/^([<=>])\1{6}( |$)/m, 'resolve the merge conflict'],
  [/^ *```/m, 'remove the Markdown fence'],
  [/[\u00a0\u2000-\u200b\u202f\u3000]/, 'there is a no-break or other unusual space here; type a plain one'],
  [/[\u2018\u2019\u201c\u201d]/, 'there are curly quotes here; type straight ones'],
  [/<<-?\w+[ \t]+$/m, "remove the spaces after the heredoc's marker"],
  [/^ *\/[/*].*\n *(\{|\S+:)/m, 'such a comment is only for HCL, or a scenario that ends in .json'],
]

/** Advice on one that stands on that line or beside it. */
export function pasteErrorNear(text: string, line: number): string | undefined {
  const nearby = text.split('\n', line + 1).slice(Math.max(0, line - 2))
  return PASTE_ERRORS.find(([sign]) => sign.test(nearby.join('\n')))?.[1]
}

/** The problem, with its likely cause. */
export function explained(problem: string, text: string, line: number): string {
  const advice = pasteErrorNear(text, line)
  return advice ? `${problem} (${advice})` : problem
}

/** An HCL 1 parser's own words quote the token that it met, which may be a secret that lacks its quotes. */
export function withoutToken(reason: string): string {
  return /^(Unknown token|key ')/.test(reason) ? 'expected key = "value", with the whole value in quotes' : reason
}
