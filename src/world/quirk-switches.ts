import { QUIRK_NAMES, QUIRKS, type Quirk } from '../domain/quirks.ts'
import { bool, converted, either, list, object, oneOf, optional, type Shape } from '../lang/shape/shape.ts'

export type QuirkSwitches = Partial<Record<Quirk, boolean>>

export const quirkSwitchesShape: Shape<QuirkSwitches> = object(
  Object.fromEntries(QUIRK_NAMES.map((name) => [name, optional(bool, QUIRKS[name])])),
  'QuirkSwitches',
)

/** Where quirks are given at the start, a list of names will do as well. */
export const startingQuirksShape: Shape<QuirkSwitches> = either(
  converted(list(oneOf(QUIRK_NAMES)), (names) => Object.fromEntries(names.map((name) => [name, true]))),
  quirkSwitchesShape,
)

export function readQuirks(quirks: ReadonlySet<Quirk>): QuirkSwitches {
  return Object.fromEntries(QUIRK_NAMES.map((name) => [name, quirks.has(name)]))
}

export function setQuirks(quirks: Set<Quirk>, switches: QuirkSwitches): void {
  for (const name of QUIRK_NAMES) {
    if (switches[name]) quirks.add(name)
    else if (switches[name] === false) quirks.delete(name)
  }
}
