// Where a near name decides whether something is a problem at all, it has to be nearer than one that is only suggested.
import { nearest } from '../lang/suggest.ts'

/** Short names such as ebs, efs and nfs are all near each other. */
const SHORT = 4

/** The choice that `name` is a typo for. The members of a series, such as `db1` and `db2`, are no typos for each other. */
export function intendedName(name: string, choices: readonly string[]): string | undefined {
  const withoutDigits = (text: string): string => text.replace(/\d+/g, '')
  const isComparable = (choice: string): boolean =>
    withoutDigits(choice) !== withoutDigits(name) && (name.length > SHORT || choice[0] === name[0])
  return nearest(name, choices.filter(isComparable))
}
