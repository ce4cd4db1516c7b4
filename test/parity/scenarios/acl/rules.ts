// The policy language: what Nomad makes of each text, or the words with which it refuses it.
import { scenario, type StepOptions } from '../../harness/scenario.ts'

const NODE = 'node { policy = "read" }'
const inNamespace = (body: string) => `namespace "a" { ${body} }`
const nodeLevel = (value: string) => `node { policy = ${value} }`

const SYNTAX = [
  ...[' ', '# only a comment', '{}', '[]', 'null', 'this is not hcl', `\uFEFF${NODE}`, `${NODE}\r\n`, `${NODE}\0`],
  ...['# a\n// b\n/* c\n */', '/* open', '/ x', '@', '+', '}', 'x', 'x =', '=', '{', ',', '"open', '\f'].map(
    (tail) => `${NODE} ${tail}`,
  ),
  ...[
    '“read”',
    "'read'",
    'read',
    'null',
    '',
    '"read";',
    '"read",',
    '"read",,',
    '"read" x',
    '"read" x = }',
    '1.5',
    '0x1F',
    'true',
  ].map(nodeLevel),
  ...[
    String.raw`"\x72\145\u0061d"`,
    String.raw`"\q"`,
    String.raw`"\x7"`,
    String.raw`"\t\"é\u00a0"`,
    '"${a("b")}"',
    '"${a"',
  ].map(nodeLevel),
  ...[
    '<<E\nread\nE\n',
    '<<E\r\nread\r\n  E\r\n',
    '<<-E\n  a\n   b\n  E\n',
    '<<-E\n    a\n b\n  E\n',
    '<<E\nread\n',
    '<<\n',
    '<E',
  ].map(nodeLevel),
  ...['[1, 2.0, "a", true, [1], { a = 1 },]', '[1 2]', '[,1,,2]', '[a]', '0x', '0189', '.5', '-.5', '10GiB'].map(
    (value) => nodeLevel(`"read" x = ${value}`),
  ),
  ...[
    'node {',
    'node {\n  policy = "read"\n',
    'node {\n  policy = "read\n}\n',
    'node {\u00a0policy = "read" }',
    'node { policy: "read" }',
  ],
  'namespace "a" {\n  capabilities = ["read-job", "list-jobs"\n}\n',
  'namespace "a" {\n  capabilities = ["read-job, "list-jobs"]\n}\n',
  'namespace "a"\n  policy = "read"\n}',
]

const STRUCTURE = [
  ...[
    'NODE { Policy = "read" }',
    '"node" = { "policy" = "read" }',
    'node "x" { policy = "read" }',
    'namespaces "a" {}',
  ],
  ...[
    NODE,
    'Node {}',
    'foo "x" {} bar = 1',
    'namespace "node" {}',
    'namespace "a" "b" {}',
    'foo {} namespace "!" {}',
  ].map((more) => `${NODE} ${more}`),
  ...['a-b', '"*"', '"a_b"', '""', `"${'a'.repeat(128)}"`, `"${'a'.repeat(129)}"`, ''].map(
    (label) => `namespace ${label} { policy = "scale" }`,
  ),
  ...['namespace { a { policy = "read" } }', 'namespace "a" {} namespace "a" { policy = "scale" }'],
  ...['host_volume', 'node_pool'].flatMap((block) =>
    ['"a_b"', '"a.b"', ''].map((label) => `${block} ${label} { policy = "read" }`),
  ),
  'plugin {} quota {} sentinel { policy = "x" } operator { policy = "x" } node {} agent {}',
  'plugin {} quota {} sentinel { policy = "x" }',
  'host_volume "!" {} node_pool "!" {}',
]

const BLOCKS = [
  'namespace "a"',
  'host_volume "a"',
  'node_pool "a"',
  'node',
  'agent',
  'operator',
  'quota',
  'plugin',
  'sentinel',
]
const BODIES = [
  '',
  ...['read', 'write', 'deny', 'scale', 'list', 'Read'].map((level) => `policy = "${level}"`),
  ...['[]', '["deny"]', '["x"]'].map((list) => `capabilities = ${list}`),
]

const BY_NAME_ONLY = `csi-register-plugin alloc-node-exec sentinel-override host-volume-register host-volume-write
  host-volume-delete register-job revert-job deregister-job purge-job evaluate-job plan-job stable-job tag-job-version
  force-periodic-job fail-deployment pause-deployment promote-deployment unblock-deployment cancel-deployment
  set-alloc-health-deployment gc-allocation pause-allocation delete-service-registration`.split(/\s+/)

const CAPABILITIES = [
  ...BLOCKS.flatMap((block) => BODIES.map((body) => `${block} { ${body} }`)),
  inNamespace(`capabilities = ${JSON.stringify(BY_NAME_ONLY)}`),
  inNamespace('policy = "x" policy = "read" capabilities = ["read-job"] capabilities = ["read-logs"] unknown = 1'),
  inNamespace('capabilities = [1]'),
  'operator { capabilities = ["snapshot-save", "keyring-rotate"] } sentinel { capabilities = ["sentinel-submit"] }',
  ...['', 'path "a" {}', 'path "" {}', 'path "/a" {}'].map((paths) => inNamespace(`variables { ${paths} }`)),
  ...['"read"', '"write", "destroy"', '"list", "read"', '"read", "deny"', '"x"'].map((names) =>
    inNamespace(`variables { path "a/*" { capabilities = [${names}] } }`),
  ),
]

const JSON_FORMS = [
  '{"namespace":{"a":{"policy":"scale"},"b":{"capabilities":["read-job"]}},"plugin":{"policy":"read"}}',
  ' \n{"namespace":[{"a":{"policy":"scale"}},{"b":{}}],"plugin":[{"policy":"read"}]}',
  '{"namespace":{"a":[{"policy":"read"}]}}',
  '{"namespace":{"a":{"policy":"scale","variables":{"path":{"x":{"capabilities":["read"]}}}}}}',
  '{"namespace":{"a":{"variables":{"path":{"x":{"capabilities":["read"]}}}}}}',
  '{"namespace":{"a":{"capabilities":["read-job" "list-jobs", true,]}}}',
  '{"Namespaces":[{"Name":"a","Policy":"read"}]}',
  '{"node":[{"policy":"read"},{"policy":"write"}]}',
  '{"node":{"policy":null}}',
  '{"node":{"policy":"read"} "agent":{"policy":"read"}}',
  '{"node":{"policy":"read"',
  '{"namespace":{"a":{"policy":"read","capabilities":["read-fs"}},"node":{"policy":"read"}}',
  '{"node":{"policy":"read"},\0"agent":{"policy":"read"}}',
  '# a comment\n{"node":{"policy":"read"}}',
]

/** Here Nomad prints its parser's internals, or gives no line and column. */
const IN_OWN_WORDS = [
  ...[
    'node = "read"',
    'node = [{ policy = "read" }]',
    'namespace {}',
    'namespace = "a"',
    nodeLevel('["read"]'),
    nodeLevel('"\\400"'),
  ],
  ...['capabilities = "read-job"', 'capabilities = [["read-job"]]', 'variables = 1'].map(inNamespace),
  ...['{node:{}}', '{"node":null}', '{"node" {}}', '{"node":{"policy":"re\\/ad"}}', '{"node":{"policy":01}}'],
  '{"node":{"policy":"read","a\0":1}}',
]

export default scenario({ acl: true }, async (nomad) => {
  async function tryRules(Rules: string, options?: StepOptions) {
    const request = { body: { Name: 'p', Rules }, ...options }
    const title = JSON.stringify(Rules)
    if ((await nomad.send('PUT /v1/acl/policy/p', request)).status !== 200) {
      await nomad.step(title, 'PUT /v1/acl/policy/p', request)
      return
    }
    const { Raw, ...blocks } = (await nomad.call('GET /v1/acl/policy/p')).RulesJSON
    nomad.note(title, {
      Kept: Raw === Rules,
      ...Object.fromEntries(Object.entries(blocks).filter(([, block]) => block)),
    })
  }

  for (const rules of [...SYNTAX, ...STRUCTURE, ...CAPABILITIES, ...JSON_FORMS]) await tryRules(rules)
  const ownWordsAfter = 'policy 0 invalid: 1 error occurred:\n\t* failed to parse rules: Failed to parse ACL Policy: '
  for (const rules of IN_OWN_WORDS) await tryRules(rules, { ownWordsAfter })
})
