import type { Overview } from '../world/overview-shape.ts'
import { button, html, note, table, type Child } from './dom.ts'

const code = (text: string): Element => html('code', {}, text)
const verdict = (isGood: boolean, text: string): Element => html('span', { class: isGood ? 'good' : 'bad' }, text)

/** In the units that `nomad volume status` uses. */
function binarySize(bytes: number): string {
  const units = ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB', 'EiB']
  const power = bytes < 1 ? 0 : Math.floor(Math.log2(bytes) / 10)
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${units[power]}`
}

export function pluginTable(plugins: Overview['plugins']): Element {
  if (plugins.length === 0) return note('No plugin is running. PUT /_mock/plugins/ID starts one.')
  const count = (healthy: number, expected: number): Child =>
    expected === 0 ? 'none' : verdict(healthy >= expected, `${healthy} of ${expected} healthy`)
  return table(
    ['ID', 'Provider', 'Controllers', 'Nodes'],
    plugins.map((plugin) => [
      code(plugin.id),
      plugin.provider,
      count(plugin.controllersHealthy, plugin.controllersExpected),
      count(plugin.nodesHealthy, plugin.nodesExpected),
    ]),
  )
}

export function volumeTable(volumes: Overview['volumes'], search: string): Element {
  if (volumes.length === 0)
    return note(search ? 'No ID starts with that.' : 'No volumes yet. Try: nomad volume create FILE')
  return table(
    ['ID', 'Name', 'Namespace', 'Plugin', 'Size', 'Claimed as', 'Secret keys'],
    volumes.map((volume) => [
      code(volume.id),
      volume.name,
      volume.namespace,
      volume.plugin,
      binarySize(volume.bytes),
      volume.accessMode,
      volume.secretKeys.join(', '),
    ]),
  )
}

export function snapshotTable(snapshots: Overview['snapshots']): Element {
  if (snapshots.length === 0) return note('No snapshots.')
  return table(
    ['ID', 'Of', 'Plugin', 'Size', 'Taken'],
    snapshots.map(({ id, volume, plugin, bytes, created }) => [
      code(id),
      code(volume),
      plugin,
      binarySize(bytes),
      created,
    ]),
  )
}

export function faultTable(faults: Overview['faults'], remove: (id: string) => void): Element {
  if (faults.length === 0) return note('Nothing is set to fail.')
  return table(
    ['Strikes', 'With', 'Times left', ''],
    faults.map((fault) => {
      const target = [fault.rpc, fault.plugin, fault.method, fault.path]
      const effect = [
        fault.code,
        fault.status,
        fault.drop && `drop ${fault.drop}`,
        fault.delayMs && `${fault.delayMs} ms`,
      ]
      return [
        code(target.filter(Boolean).join(' ')),
        effect.filter(Boolean).join(', ') || 'an error',
        String(fault.times ?? 'always'),
        button('Remove', `Remove ${fault.id}`, () => remove(fault.id)),
      ]
    }),
  )
}

export function journalList(journal: Overview['journal']): Element {
  if (journal.length === 0) return note('No requests yet.')
  const entries = journal.toReversed().map(({ status, method, path, hint, calls }) => {
    const called = calls.map(({ rpc, code }) => (code === 'OK' ? rpc : `${rpc} (${code})`))
    return html(
      'div',
      { class: 'request' },
      verdict(status > 0 && status < 400, String(status || 'drop')),
      code(`${method} ${path}`),
      ...(called.length > 0 ? [html('small', { class: 'quiet' }, called.slice(0, 12).join(' → '))] : []),
      ...(hint ? [html('span', { class: 'hint' }, hint)] : []),
    )
  })
  return html('div', {}, ...entries)
}
