// Text for a terminal.
import { stripVTControlCharacters, styleText } from 'node:util'

/** A terminal would obey the control characters. */
export function asText(line: string): string {
  return stripVTControlCharacters(line).replace(/(?!\t)[\p{Cc}\p{Bidi_Control}]/gu, '\ufffd')
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`
}

export function painted(style: 'red' | 'green' | 'yellow' | 'bold' | 'dim', text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text
}
