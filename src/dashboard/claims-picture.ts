// Nodes on the left, with their allocations inside; volumes on the right; a line for each claim.
import { groupBy } from '../lang/collections.ts'
import type { Overview } from '../world/overview-shape.ts'
import { button, note, svg } from './dom.ts'

type Claim = Overview['claims'][number]

const WIDTH = 760
const NODE_WIDTH = 330
const VOLUME_LEFT = 510
const ROW = 32
const BOX = 26
const GAP = 8

export function claimsPicture(claims: Claim[], release: (allocation: string) => void): Element {
  if (claims.length === 0) return note('No volume is claimed. Run a job that mounts one, or POST /_mock/claims.')
  const shapes: Element[] = []
  const allocationRows = new Map<string, number>()
  let y = 1
  for (const [node, onNode] of groupBy(claims, (claim) => claim.node)) {
    const allocations = groupBy(onNode, (claim) => claim.allocation)
    const height = ROW * (allocations.size + 1)
    shapes.push(
      svg('rect', { class: 'node', x: 1, y, width: NODE_WIDTH, height, rx: 8 }),
      label(12, y + 3, node, 40, 'quiet'),
    )
    for (const [allocation, [claim]] of allocations) {
      y += ROW
      allocationRows.set(allocation, y)
      shapes.push(allocationBox(y, claim, release))
    }
    y += ROW + GAP
  }

  // Each volume sits level with its first holder where there is room, which keeps lines from crossing.
  let free = 1
  const rowOf = (claim: Claim): number => allocationRows.get(claim.allocation) ?? 0
  const downThePage = claims.toSorted((a, b) => rowOf(a) - rowOf(b))
  for (const [name, holders] of groupBy(downThePage, volumeName)) {
    const top = Math.max(free, rowOf(holders[0]))
    free = top + ROW
    shapes.push(
      svg('rect', { x: VOLUME_LEFT, y: top, width: WIDTH - VOLUME_LEFT - 1, height: BOX, rx: 13 }),
      label(VOLUME_LEFT + 14, top, name, 32),
    )
    shapes.push(...holders.flatMap((claim) => line(claim, rowOf(claim), top)))
  }
  return svg(
    'svg',
    { viewBox: `0 0 ${WIDTH} ${Math.max(y - GAP + 1, free)}`, 'aria-label': 'Who holds which volume' },
    ...shapes,
  )
}

function volumeName({ namespace, volume }: Claim): string {
  return namespace === 'default' ? volume : `${namespace} / ${volume}`
}

function allocationBox(y: number, { allocation, name }: Claim, release: (allocation: string) => void): Element {
  const action = button('Release', `Release ${name}`, () => release(allocation))
  return svg(
    'g',
    {},
    svg('rect', { x: 10, y, width: NODE_WIDTH - 18, height: BOX, rx: 5 }),
    label(18, y, allocation.slice(0, 8), 8, 'quiet'),
    label(92, y, name, 19),
    svg('foreignObject', { x: NODE_WIDTH - 80, y: y + 3, width: 70, height: BOX }, action),
  )
}

function line({ mode, isStuck }: Claim, from: number, to: number): Element[] {
  const [start, end] = [from + BOX / 2, to + BOX / 2]
  const bend = (NODE_WIDTH + 80 + VOLUME_LEFT) / 2
  const d = `M${NODE_WIDTH - 8} ${start} H${NODE_WIDTH + 80} C${bend} ${start} ${bend} ${end} ${VOLUME_LEFT} ${end}`
  return [
    svg('path', { d, class: isStuck ? 'stuck' : mode }),
    label(NODE_WIDTH + 10, from - 9, isStuck ? `${mode}, stuck` : `${mode}s`, 20, isStuck ? 'bad' : 'quiet'),
  ]
}

function label(x: number, top: number, text: string, longest: number, style = ''): Element {
  const shown = text.length > longest ? `${text.slice(0, longest - 1)}…` : text
  return svg('text', { x, y: top + 17, class: style }, shown, ...(shown === text ? [] : [svg('title', {}, text)]))
}
