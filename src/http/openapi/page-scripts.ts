// What the API page adds to Swagger UI. Each function is sent to the browser as text, so it may use nothing from outside.
declare const location: URL

/** As much of Immutable.js as these need. */
interface Collection {
  size: number
  get(key: string): Collection
  getIn(keys: string[]): unknown
  set(key: string, value: Collection): Collection
  map(change: (item: Collection, key: string) => Collection): Collection
  filter(passes: (item: Collection) => boolean): Collection
}

/** Swagger UI's own search looks at the tags alone. */
export function searchPlugin(): object {
  return {
    fn: {
      opsFilter(groups: Collection, phrase: string): Collection {
        const words = phrase.toLowerCase().split(/\s+/)
        const places = [['method'], ['path'], ['operation', 'summary'], ['operation', 'operationId']]
        return groups
          .map((group, tag) => {
            const found = group.get('operations').filter((operation) => {
              const text = [tag, ...places.map((keys) => operation.getIn(keys))].join(' ').toLowerCase()
              return words.every((word) => text.includes(word))
            })
            return group.set('operations', found)
          })
          .filter((group) => group.get('operations').size > 0)
      },
    },
  }
}

export function compareOperations(a: Collection, b: Collection): number {
  return Number(a.getIn(['operation', 'x-order'])) - Number(b.getIn(['operation', 'x-order']))
}

interface PageRequest {
  url: string
  headers: Record<string, string>
  body?: unknown
}

/** Sends a request to the page's region unless it names one, and puts an ID in place of each `<ID from LIST>`. */
export async function completeRequest(request: PageRequest): Promise<PageRequest> {
  const url = new URL(request.url, location)
  const region = url.searchParams.get('region') ?? new URLSearchParams(location.search).get('region')
  if (region) url.searchParams.set('region', region)
  request.url = url.href

  for (const part of ['url', 'body'] as const) {
    const text = typeof request[part] === 'string' ? request[part] : ''
    for (const [placeholder, path = ''] of text.matchAll(/(?:<|%3C)ID(?:[ +]|%20)from(?:[ +]|%20)(.+?)(?:>|%3E)/g)) {
      const list = new URL(decodeURIComponent(path), location)
      if (list.origin !== url.origin) continue
      if (region) list.searchParams.set('region', region)
      // The second header keeps the look-up out of the journal.
      const response = await fetch(list, { headers: { ...request.headers, 'x-mock-test-request': '' } })
      const records = (response.ok ? await response.json() : []) as { ID?: string; AccessorID?: string; CreateIndex: number }[]
      const newest = records.sort((a, b) => a.CreateIndex - b.CreateIndex).at(-1)
      request[part] = String(request[part]).replace(placeholder, newest?.ID ?? newest?.AccessorID ?? placeholder)
    }
  }
  return request
}
