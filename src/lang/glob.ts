/** `*` stands for any text, and may appear anywhere, several times. Nothing else is special. */
export function matchesGlob(glob: string, name: string): boolean {
  if (!glob.includes('*')) return glob === name
  const [start = '', ...middle] = glob.split('*')
  const end = middle.pop() ?? ''
  if (!name.startsWith(start)) return false
  let position = start.length
  for (const part of middle) {
    const found = name.indexOf(part, position)
    if (found < 0) return false
    position = found + part.length
  }
  return name.slice(position).endsWith(end)
}
