export function figure(value: number, unit = ''): string {
  return value.toLocaleString('en', { maximumSignificantDigits: 3 }) + unit
}

/** Prints the head of a Markdown table, and gives a function that prints a row as soon as it is measured. */
export function table(...headings: string[]): (...cells: string[]) => void {
  const row = (...cells: string[]) => console.log(`| ${cells.join(' | ')} |`)
  console.log()
  row(...headings)
  row(...headings.map(() => '---'))
  return row
}

export const atLeast = (value: number, goal: number, unit: string) =>
  `${goal}${unit}: ${value >= goal ? 'met' : 'MISSED'}`
export const atMost = (value: number, goal: number, unit: string) =>
  `${goal}${unit}: ${value <= goal ? 'met' : 'MISSED'}`
