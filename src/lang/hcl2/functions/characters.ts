import { STEPS, type Budget } from '../../budget.ts'

// Node's segmenter copies the whole text for each character.
const CHARACTERS_COPIED_PER_STEP = 100

/** What a reader takes for one character, which is what HCL counts: "é" is one, however it is spelled. */
export function charactersOf(text: string, budget: Budget): string[] {
  budget.spend(text.length)
  if (!/[^ -~\t\n]/.test(text)) return [...text]
  budget.spend(text.length * (STEPS.medium + text.length / CHARACTERS_COPIED_PER_STEP))
  return Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment)
}
