// The only way that the page makes elements. A string child is always text, so a user's names are never markup.

export type Child = Node | string
type Attributes = Record<string, string | number>

export function html(tag: string, attributes: Attributes, ...children: Child[]): Element {
  return fill(document.createElement(tag), attributes, children)
}

export function svg(tag: string, attributes: Attributes, ...children: Child[]): Element {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children)
}

function fill(element: Element, attributes: Attributes, children: Child[]): Element {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value))
  element.append(...children)
  return element
}

export function button(label: string, description: string, onClick: () => void): Element {
  const element = html('button', { class: 'small', 'aria-label': description }, label)
  element.addEventListener('click', onClick)
  return element
}

export function note(text: string): Element {
  return html('p', { class: 'quiet' }, text)
}

export function table(headings: string[], rows: Child[][]): Element {
  const row = (tag: string, cells: Child[]): Element => html('tr', {}, ...cells.map((cell) => html(tag, {}, cell)))
  return html(
    'table',
    {},
    html('thead', {}, row('th', headings)),
    html('tbody', {}, ...rows.map((cells) => row('td', cells))),
  )
}

export function find<E extends HTMLElement = HTMLElement>(selector: string): E {
  const element = document.querySelector<E>(selector)
  if (!element) throw new Error(`the page has no ${selector}`)
  return element
}
