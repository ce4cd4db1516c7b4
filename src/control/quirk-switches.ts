import { QUIRK_NAMES, QUIRKS, type Quirk } from '../domain/quirks.ts'
import { bool, object, optional, type Shape } from '../lang/shape.ts'

export type QuirkSwitches = Partial<Record<Quirk, boolean>>

export const quirkSwitchesShape: Shape<QuirkSwitches> = object(
  Object.fromEntries(QUIRK_NAMES.map((name) => [name, optional(bool, QUIRKS[name])])),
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
