// Volume specs as people write them, and as they miswrite them, in HCL or in its JSON form.
import fc, { type Arbitrary } from 'fast-check'
import { anyOf, mostly, weighted } from '../reference/histories/choices.ts'

type Text = Arbitrary<string>
/** No member, or one, or the same key several times. */
type Members = Arbitrary<string[]>

const SCALARS = ['"a"', '"b"', '""', '"010"', '"é \\"q\\""', '7', '-3', '4.0', '1.50', '1e3', '2.5e-7', 'true', 'false']
const ONLY_IN = {
  hcl: ['0750', '0x1F', '08', '.5', '"${a}"', '<<X\nline\nX\n'],
  json: ['null', '99999999999999999999'],
}
const SIZES = ['"1GiB"', '"1.5 g"', '"1,000"', '"20Gi "', '""', '2048', '1.5']

export function volumeSpecs(form: 'hcl' | 'json'): Text {
  const assign = (key: string, value: string) => (form === 'hcl' ? `${key} = ${value}` : `"${key}": ${value}`)
  const braced = (members: string[]) => `{\n${members.join(form === 'hcl' ? '\n' : ',\n')}\n}`
  const blockText = (key: string, body: string) => (form === 'hcl' ? `${key} ${body}` : assign(key, body))
  const labelled = (key: string, body: string) => blockText(key, form === 'hcl' ? `"l" ${body}` : `{"l": ${body}}`)

  const scalar = anyOf(...SCALARS, ...ONLY_IN[form])
  const list = fc.array(scalar, { maxLength: 2 }).map((items) => `[${items.join(', ')}]`)
  const usually = (...values: string[]) => weighted([60, anyOf(...values)], [2, scalar], [1, list], [1, anyOf('{}')])
  const spelled = (key: string) => mostly(fc.constant(key), fc.constant(key.toUpperCase()), 40)
  const all = (...members: Members[]): Members => fc.tuple(...members).map((each) => each.flat())
  const needed = (member: Text): Members => mostly(fc.tuple(member), fc.array(member, { maxLength: 2 }), 20)
  const optional = (member: Text): Members =>
    mostly(fc.constant([]), fc.array(member, { minLength: 1, maxLength: 2 }), 2)
  const attribute = (key: string, value: Text) => fc.tuple(spelled(key), value).map((parts) => assign(...parts))

  /** `asList` is the weight of the form `key = [{ … }]`, which not every block may take. */
  function block(key: string, members: Members, asList: number): Text {
    const withBody = (write: (key: string, body: string) => string) =>
      fc.tuple(spelled(key), members).map(([name, body]) => write(name, braced(body)))
    return weighted(
      [30, withBody(blockText)],
      [6, withBody(assign)],
      [asList, withBody((name, body) => assign(name, `[${body}]`))],
      [1, withBody(labelled)],
      [1, attribute(key, anyOf('[]', '"a"'))],
    )
  }

  const rarely = (member: Text): Members => mostly<string[]>(fc.constant([]), fc.tuple(member), 25)
  const entries = all(...['a', 'B'].map((key) => optional(attribute(key, mostly(scalar, list, 30)))))
  const capability = all(
    needed(attribute('access_mode', usually('"single-node-writer"', '"multi-node-reader-only"'))),
    needed(attribute('attachment_mode', usually('"file-system"'))),
    rarely(attribute('other', scalar)),
  )
  const mountOptions = all(
    optional(attribute('fs_type', scalar)),
    optional(attribute('mount_flags', mostly(list, scalar))),
  )
  const some = (member: Text) => fc.array(member, { minLength: 1, maxLength: 2 })
  const segments = block('segments', all(needed(attribute('zone', scalar)), rarely(attribute('rack', scalar))), 10)
  const topologies = some(block('topology', needed(segments), 20))
  const topologyRequest = all(some(block('required', topologies, 30)), optional(block('preferred', topologies, 30)))

  const members = all(
    needed(attribute('type', usually('"csi"', '"CSI"'))),
    fc.constant([assign('id', '"v"')]),
    needed(attribute('name', usually('"v"', '7', '4.0'))),
    needed(attribute('plugin_id', usually('"sim"'))),
    optional(attribute('external_id', usually('"disk-1"', '12'))),
    rarely(attribute('capacity', usually('1000', '"010"', '"10GiB"', '1.9'))),
    optional(attribute('capacity_min', usually(...SIZES))),
    rarely(attribute('capacity_max', usually(...SIZES, '" 1G"', '"1e3"'))),
    rarely(attribute('access_mode', scalar)),
    needed(block('capability', capability, form === 'json' ? 30 : 1)),
    optional(block('mount_options', mountOptions, form === 'json' ? 30 : 1)),
    optional(block('topology_request', topologyRequest, form === 'json' ? 30 : 1)),
    ...['parameters', 'context', 'secrets'].map((key) => optional(block(key, entries, 10))),
  )
  return members.map((each) => (form === 'hcl' ? `${each.join('\n')}\n` : braced(each)))
}
