// Asks for the world's overview every second, and sends the buttons' requests.
import { GRPC_CODE_NAMES, RPCS } from '../domain/plugins/grpc.ts'
import type { Overview } from '../world/overview-shape.ts'
import { claimsPicture } from './claims-picture.ts'
import { find } from './dom.ts'
import { faultTable, journalList, pluginTable, snapshotTable, volumeTable } from './tables.ts'

const REFRESH_MS = 1000
const TOKEN_KEY = 'nomad-csi-mock-token'

const region = find<HTMLSelectElement>('#region')
const search = find<HTMLInputElement>('#volume-search')
const signIn = find<HTMLFormElement>('#sign-in')
const addFault = find<HTMLFormElement>('#add-fault')
const drawn = new Map<string, string>()
let actionProblem = ''

function send(method: string, path: string, body?: unknown): Promise<Response> {
  const query = new URLSearchParams({ region: region.value, ...(method === 'GET' && { prefix: search.value }) })
  const headers = { 'X-Nomad-Token': encodeURIComponent(sessionStorage.getItem(TOKEN_KEY) ?? '') }
  return fetch(`/_mock/${path}?${query}`, { method, headers, body: JSON.stringify(body) })
}

async function problemOf(response: Response): Promise<string> {
  return response.ok ? '' : (response.headers.get('X-Mock-Hint') ?? (await response.text()))
}

function act(method: string, path: string, body?: unknown): void {
  void send(method, path, body)
    .then(problemOf, String)
    .then((problem) => (actionProblem = problem))
    .then(refresh)
}

async function refresh(): Promise<void> {
  const problem = await load().catch(() => 'The emulator does not answer. Still trying.')
  find('#problem').textContent = problem
  find('#problem').hidden = problem === ''
}

/** Resolves to what the user should be told, if anything. */
async function load(): Promise<string> {
  const response = await send('GET', 'overview')
  signIn.hidden = response.status !== 403
  find('main').hidden = find('#reset').hidden = !response.ok
  if (response.ok) show((await response.json()) as Overview)
  // The region has been deleted.
  if (response.status === 404) region.value = 'global'
  if (response.status === 403 && !sessionStorage.getItem(TOKEN_KEY)) return ''
  return (await problemOf(response)) || actionProblem
}

/** Leaves a part alone while its data is the same, so that selections and focus survive. */
function draw<T>(selector: string, data: T, render: (data: T) => Element | Element[]): void {
  const json = JSON.stringify(data)
  if (drawn.get(selector) !== json) find(selector).replaceChildren(...[render(data)].flat())
  drawn.set(selector, json)
}

function show({ regions, clock, quirks, volumes, volumeCount, ...world }: Overview): void {
  const selected = region.value || 'global'
  const conditions = [clock.now.replace(/\.\d+/, ''), ...(clock.frozen ? ['frozen'] : []), ...quirks]
  find('#conditions').textContent = conditions.join(' · ')
  find('#volume-count').textContent =
    volumes.length < volumeCount ? `${volumes.length} of ${volumeCount}` : String(volumeCount)

  draw('#region', regions, () => regions.map((name) => new Option(name, name, false, name === selected)))
  draw('#plugins', world.plugins, pluginTable)
  draw('#claims', world.claims, (claims) =>
    claimsPicture(claims, (allocation) => act('DELETE', `claims/${allocation}`)),
  )
  draw('#volumes', [volumes, search.value], () => volumeTable(volumes, search.value))
  draw('#snapshots', world.snapshots, snapshotTable)
  draw('#faults', world.faults, (faults) => faultTable(faults, (id) => act('DELETE', `faults/${id}`)))
  draw('#journal', world.journal, journalList)
}

function onSubmit(form: HTMLFormElement, submit: (fields: Record<string, string | undefined>) => void): void {
  form.addEventListener('submit', (event) => {
    event.preventDefault()
    submit(Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value).trim()])))
  })
}

onSubmit(signIn, ({ token = '' }) => {
  sessionStorage.setItem(TOKEN_KEY, token)
  signIn.reset()
  void refresh()
})
onSubmit(addFault, ({ rpc, code, times, delayMs }) => {
  act('POST', 'faults', { rpc, code: code || undefined, times: Number(times) || undefined, delayMs: Number(delayMs) })
})
find('#reset').addEventListener('click', () => {
  if (confirm(`Reset the region "${region.value}" to its starting world?`)) act('POST', 'reset')
})
for (const control of [region, search]) control.addEventListener('input', () => void refresh())

find('[name=rpc]').append(...RPCS.map((rpc) => new Option(rpc)))
find('[name=code]').append(
  ...GRPC_CODE_NAMES.map((code) => new Option(code, code, code === 'UNAVAILABLE', code === 'UNAVAILABLE')),
  new Option('nothing, only slow', ''),
)

for (;;) {
  if (!document.hidden) await refresh()
  await new Promise((resolve) => setTimeout(resolve, REFRESH_MS))
}
