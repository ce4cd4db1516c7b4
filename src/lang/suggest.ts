const LONGEST_NAME = 64
const MOST_CHOICES = 40

/** `unknown key "nmae"; did you mean "name"? Valid choices: id, name` */
export function unknownName(what: string, name: string, choices: readonly string[]): string {
  const shown = name.slice(0, LONGEST_NAME)
  const guess = nearest(shown, choices)
  const advice = guess === undefined ? '.' : `; did you mean "${guess}"?`
  const listed = choices.length > MOST_CHOICES ? [...choices.slice(0, MOST_CHOICES), '...'] : choices
  return `unknown ${what} ${JSON.stringify(shown)}${advice} Valid choices: ${listed.join(', ') || 'none'}`
}

/** The choice that `name` is most likely a slip for, if any is close. */
export function nearest(name: string, choices: readonly string[]): string | undefined {
  const typed = fold(name.slice(0, LONGEST_NAME))
  let best: string | undefined
  let bestDistance = Math.max(2, Math.floor(typed.length / 3)) + 1
  for (const choice of choices) {
    const distance = editDistance(typed, fold(choice.slice(0, LONGEST_NAME)))
    if (distance < bestDistance) [best, bestDistance] = [choice, distance]
  }
  return best ?? (typed.length > 3 ? choices.find((choice) => fold(choice).startsWith(typed)) : undefined)
}

// `plugin_id` is no distance from `pluginId`.
function fold(name: string): string {
  return name.toLowerCase().replace(/[-_]/g, '')
}

function editDistance(a: string, b: string): number {
  let above = Array.from({ length: b.length + 1 }, (_, column) => column)
  for (let row = 0; row < a.length; row++) {
    const current = [row + 1]
    for (let column = 0; column < b.length; column++) {
      const replace = (above[column] ?? 0) + (a[row] === b[column] ? 0 : 1)
      current.push(Math.min(replace, (above[column + 1] ?? 0) + 1, (current[column] ?? 0) + 1))
    }
    above = current
  }
  return above[b.length] ?? 0
}
