import type { Session } from '../../harness/scenario.ts'
import { idOf, idsOnly } from './_world.ts'

const BAD_VALUES = [
  'per_page=x',
  'per_page=1.5',
  'per_page=2147483648',
  'stale=x',
  'index=x',
  'index=-1',
  'index=18446744073709551616',
  'wait=5',
  'region=nowhere',
  'stale=x&per_page=x&wait=x&index=x',
  'per_page=x&wait=x&index=x',
  'wait=x&index=x',
  'index=x&region=nowhere',
]

const GOOD_VALUES = [
  'per_page=0',
  'per_page=1',
  'per_page=%2B1',
  'per_page=1&per_page=2',
  'per_page=-1',
  'per_page=2147483647',
  'next_token=0',
  'next_token=zz',
  'reverse=true',
  'reverse=1',
  'stale',
  'stale=false',
  'region=global',
  'index=0&wait=1h',
  'per_page=&next_token=&reverse=&prefix=&filter=&index=&wait=&region=',
]

/** Records each parameter that all lists share. `list` is a path with a query, to which more can be added. */
export async function recordParameters(nomad: Session, list: string): Promise<void> {
  for (const query of [...GOOD_VALUES, ...BAD_VALUES]) await nomad.step(query, `GET ${list}&${query}`, idsOnly)

  const { json, headers } = await nomad.step('gzip', `GET ${list}`, {
    ...idsOnly,
    headers: { 'Accept-Encoding': 'gzip' },
  })
  await nomad.step('a wait that runs out', `GET ${list}&index=99999&wait=20ms`, idsOnly)
  await nomad.step('an earlier index', `GET ${list}&index=${Number(headers['x-nomad-index']) - 1}&wait=1h`, idsOnly)
  await nomad.step('pretty', `GET ${list}&prefix=00000000&pretty`)
  await nomad.step('a prefix that no UUID has', `GET ${list}&prefix=zz`, idsOnly)
  await nomad.step('a prefix of odd length', `GET ${list}&prefix=zzz`, idsOnly)
  const { json: found } = await nomad.send(`GET ${list}&prefix=${idOf(json[0]).slice(0, 8)}`)
  nomad.note('the prefix of the first', found.map(idOf))
  await nomad.step('a filter that cannot be read', `GET ${list}&filter=(`, idsOnly)
  await nomad.step('a filter on an unknown field', `GET ${list}&filter=Nope==1`, idsOnly)
  await nomad.step('a filter on the index', `GET ${list}&filter=CreateIndex==${json[0].CreateIndex}`, idsOnly)
}

/** Follows the tokens to the end, and gives the IDs on each page. */
export async function pagesOf(nomad: Session, list: string, mostPages = 10): Promise<string[][]> {
  const pages: string[][] = []
  let token: unknown = ''
  while (token !== undefined && pages.length < mostPages) {
    const { json, headers } = await nomad.send(`GET ${list}&next_token=${encodeURIComponent(String(token))}`)
    pages.push(json.map(idOf))
    token = headers['x-nomad-nexttoken']
  }
  return pages
}

/** For lists in the order of random IDs: names each after its place in that order. */
export function nameInOrder(nomad: Session, items: any[], noun: string): string[] {
  const ids = items.map(idOf).sort()
  ids.forEach((id, place) => nomad.name(id, `${noun} ${place + 1} by ID`))
  return ids
}

export async function recordFilters(nomad: Session, list: string, filters: string[]): Promise<void> {
  for (const filter of filters) await nomad.step(filter, `GET ${list}&filter=${encodeURIComponent(filter)}`, idsOnly)
}
