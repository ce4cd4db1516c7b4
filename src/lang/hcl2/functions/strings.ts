import type { Budget } from '../../budget.ts'
import { compileRegexp, replaceMatches } from '../../regexp.ts'
import { splitText } from '../../substrings.ts'
import { sizeOfText, wholeNumber } from '../values.ts'
import { charactersOf } from './characters.ts'
import { fail, fixed, listOf, text, texts, variadic, whole, type Functions } from './define.ts'

const STR = text('str')

export function stringFunctions(budget: Budget): Functions {
  /** The result may be far longer than the arguments, so it is paid for before it is made. */
  function join(parts: string[], separator: string): string {
    budget.spend(parts.length * sizeOfText(separator.length))
    return parts.join(separator)
  }
  const reverse = fixed([STR], (str) => charactersOf(str, budget).reverse().join(''))

  return {
    chomp: fixed([STR], (str) => withoutEnd(str, (character) => character === '\n' || character === '\r')),
    indent: fixed([whole('spaces'), STR], (spaces, str) => {
      if (spaces < 0) fail('the number of spaces must not be negative')
      budget.spend(sizeOfText(spaces))
      return join(str.split('\n'), `\n${' '.repeat(spaces)}`)
    }),
    join: variadic([text('separator')], texts('lists'), (lists, separator) =>
      lists.length > 0 ? join(lists.flat(), separator) : fail('at least one list is required'),
    ),
    lower: fixed([STR], (str) => eachLetter(str, (letter) => letter.toLowerCase())),
    regex_replace: fixed([STR, text('pattern'), text('replace')], (str, pattern, replacement) =>
      replaceMatches(compileRegexp(pattern, budget), str, replacement, budget),
    ),
    replace: fixed([STR, text('substr'), text('replace')], (str, old, replacement) =>
      join(old === '' ? ['', ...str, ''] : splitText(str, old), replacement),
    ),
    // In Nomad this one is for strings too, and refuses a list.
    reverse,
    split: fixed([text('separator'), STR], (separator, str) => {
      budget.spend(str.length)
      return listOf(separator === '' ? [...str] : splitText(str, separator))
    }),
    strlen: fixed([STR], (str) => wholeNumber(charactersOf(str, budget).length)),
    strrev: reverse,
    substr: fixed([STR, whole('offset'), whole('length')], (str, offset, length) =>
      charactersOf(str, budget)
        .slice(offset)
        .slice(0, length < 0 ? undefined : length)
        .join(''),
    ),
    title: fixed([STR], (str) => str.replace(/(?<![\p{L}\p{N}_])\p{L}/gu, upper)),
    trim: fixed([STR, text('cutset')], (str, cutset) => {
      const [characters, cut] = [[...str], new Set(cutset)]
      const isKept = (character: string): boolean => !cut.has(character)
      return characters.slice(Math.max(0, characters.findIndex(isKept)), characters.findLastIndex(isKept) + 1).join('')
    }),
    trimprefix: fixed([STR, text('prefix')], (str, prefix) =>
      str.startsWith(prefix) ? str.slice(prefix.length) : str,
    ),
    trimspace: fixed([STR], (str) => str.trim()),
    trimsuffix: fixed([STR, text('suffix')], (str, suffix) =>
      str.endsWith(suffix) ? str.slice(0, str.length - suffix.length) : str,
    ),
    upper: fixed([STR], upper),
  }
}

function upper(str: string): string {
  return eachLetter(str, (letter) => letter.toUpperCase())
}

/** Go changes case letter for letter, so "ß" does not become "SS". */
function eachLetter(str: string, change: (letters: string) => string): string {
  return str.replace(/[ -~]+|[^]/gu, (part) => (change(part).length === part.length ? change(part) : part))
}

function withoutEnd(str: string, isCut: (character: string) => boolean): string {
  let end = str.length
  while (end > 0 && isCut(str.charAt(end - 1))) end--
  return str.slice(0, end)
}
