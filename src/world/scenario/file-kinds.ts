// Tells Nomad's files apart by their content, from each other and from those of Consul, Vault, Packer and the rest.
// A file need not parse to be told, so that a mistake in it is not taken for a sign of another kind.
import { basename } from 'node:path'
import { isValidName } from '../../domain/acl/validate.ts'
import { flattened, foldKey, outlineOf, withKey, type Entry } from '../../lang/hcl/outline.ts'
import { nearest } from '../../lang/suggest.ts'
import { readHead } from './text-file.ts'
import { isVolumeStatus } from './volume-status.ts'

export type FileKind = 'job' | 'volume' | 'volume status' | 'policy' | 'namespace' | 'node pool' | 'variable'

/** Every one of ours has one of these. Most other files are done with after this. */
const ANY_SIGN =
  /\b(job|task|taskgroups|type|plugin_?id|policy|capabilities|name|namespace|node_pool|items|variable)\b/i
export const NOMAD_NAME = /\.(nomad|job)\b|\.hcl$/i
const PROSE_NAME = /\.(mdx?|markdown)$/i
/** Those of a paste or a merge: a Markdown fence at the start, and the second half of a conflict with its markers. */
const LEFTOVERS = /^(?<![^])\s*```\w*\n|^<{7} .*\n|^={7}\n(?:.*\n){0,1000}?>{7} .*/gm
/** Whatever has become of its first brace or its quotes. */
const API_JOB_START = /^\{?\s*\W?Job\W?\s*:\s*\{/
const TERRAFORM_NAME = /\.(tf|tofu|tfvars|tfstate)(\.json|\.backup)?$/

const keys = (names: string): string[] => names.split(' ').map(foldKey)
const JOB_FILE_KEYS = keys('job variable variables locals')
const JOB_SETTINGS = keys('datacenters type group task node_pool region namespace priority constraint update periodic')
const VOLUME_KEYS = [
  ...keys('id name namespace type plugin_id external_id snapshot_id clone_id capacity_min capacity_max capability'),
  ...keys('mount_options topology_request parameters context secrets node_id node_pool host_path constraint'),
]
const NAMESPACE_SIGNS = keys('quota capabilities node_pool_config NodePoolConfiguration')
const NAMESPACE_KEYS = [
  ...NAMESPACE_SIGNS,
  ...keys('name description meta vault consul VaultConfiguration ConsulConfiguration CreateIndex ModifyIndex Hash'),
]
const VARIABLE_KEYS = keys('path namespace items lock create_index modify_index create_time modify_time')
const OF_CONSUL_OR_VAULT = /_prefix$|^(acl|key|keyring|service|session|event|query|mesh|peering|partition|path)$/

export function isTerraform(file: string): boolean {
  return TERRAFORM_NAME.test(file)
}

/** By the start of the file, so that a huge one costs no more than another. Throws an `InputError`. */
export function kindOfFile(file: string): FileKind | undefined {
  const head = PROSE_NAME.test(file) ? readHead(file) : readHead(file).replace(LEFTOVERS, '')
  if (isTerraform(file) || head.startsWith('#!') || !ANY_SIGN.test(head)) return undefined
  const start = firstStatement(head)
  const isNamedSo = NOMAD_NAME.test(basename(file))
  if (API_JOB_START.test(start) && /\bTaskGroups\b/.test(head)) return 'job'
  // Prose and programs quote our files too, but do not start as they do.
  if (!isNamedSo && !/^([\w-]+\s*[={"]|\{|\[\s*[[{]|[%$]\{|<%|job\s)/.test(start)) return undefined
  const top = outlineOf(head)
  const startsWith = (names: string[]): boolean => isNamedSo || names.includes(top[0]?.key.replaceAll('_', '') ?? '')
  const isJson = /^[[{]\s*(\/\/.*\s*)?["{]/.test(start)

  if (isJson ? isJobInJson(top) : isJobInHcl(file, head, top, startsWith(JOB_FILE_KEYS) || !/^\w/.test(start)))
    return 'job'
  if (isJson && top.some(({ key }) => key === 'PluginID')) return isVolumeStatus(head) ? 'volume status' : undefined
  if (isVolumeSpec(top) && (isJson || startsWith(VOLUME_KEYS) || !/^\w/.test(start))) return 'volume'
  if (isPolicy(top, isJson)) return 'policy'
  if (/^node_pool\s+[^\s={]/.test(start)) return 'node pool'
  if (isVariableSpec(file, top, isJson)) return 'variable'
  return isNamespaceSpec(file, top, isJson) ? 'namespace' : undefined
}

function firstStatement(head: string): string {
  return head.replace(/^(?:\s+|#.*|\/\/.*|\/\*[^]*?\*\/)*/, '').slice(0, 200)
}

function isJobInHcl(file: string, head: string, top: Entry[], startsAsOne: boolean): boolean {
  const hasTasks = /^[^\S\n]*(group|task|dynamic)[^\S\n]+\S.*\{|\{\s*(group|task)\s+"/m.test(head)
  const blocks = [...head.matchAll(/^[^\S\n]*(\w+)[^\S\n]*(?:["'\u201c[{$]|[\w-]+"? \{)/gm)].map(
    ([, type = '']) => type,
  )
  if (blocks.includes('job'))
    return startsAsOne && (hasTasks || /\.nomad\b/.test(basename(file)) || !isOtherProgramsJob(head, top))
  const [first = ''] = blocks.filter((type) => !JOB_FILE_KEYS.includes(type))
  return (
    hasTasks &&
    /^[^\S\n]*driver\s*=/m.test(head) &&
    NOMAD_NAME.test(basename(file)) &&
    nearest(first, ['job']) !== undefined
  )
}

/** Other programs have `job` blocks too. Those are whole, and hold none of Nomad's settings. */
function isOtherProgramsJob(head: string, top: Entry[]): boolean {
  const jobs = withKey(top, 'job').filter(({ labels }) => labels.length > 0)
  if (jobs.length === 0) return true
  const settings = jobs.flatMap(({ entries = [] }) => entries)
  const isWhole =
    head.split('{').length === head.split('}').length &&
    settings.every((each) => each.value ?? each.entries ?? each.items)
  return isWhole && settings.length > 0 && withKey(settings, ...JOB_SETTINGS).length === 0
}

/** An allocation holds its job too, and a CI pipeline may have a `job`. */
function isJobInJson(top: Entry[]): boolean {
  const [job] = withKey(top, 'job')
  const inJob = flattened(withKey(top, 'job'))
  const hasGroups = withKey([...top, ...inJob], 'TaskGroups').length > 0 || withKey(inJob, 'task').length > 0
  const isAsInApi =
    job?.key === 'Job' && top[0] === job && (job.entries ?? []).some(({ key }) => /^(ID|Datacenters)$/.test(key))
  return (hasGroups || isAsInApi) && withKey(top, 'JobID', 'Diff').length === 0
}

function isVolumeSpec(top: Entry[]): boolean {
  const has = (...names: string[]): boolean => withKey(top, ...names).length > 0
  const isOfType = (type: string): boolean =>
    withKey(top, 'type').some(({ value = '' }) => value.toLowerCase() === type)
  const hasSign = has('plugin_id', 'capability', 'capacity_min', 'external_id', 'node_id', 'host_path')
  if (isOfType('csi')) return hasSign || has('id', 'name')
  if (isOfType('host')) return hasSign || (has('name') && top.every(({ key }) => VOLUME_KEYS.includes(foldKey(key))))
  return has('plugin_id') && (has('capability') || (has('id') && has('type', 'capacity_min', 'external_id')))
}

/** Consul's `node` and `agent` rules have labels, and so has the `plugin` block of an agent. */
function isPolicy(top: Entry[], isJson: boolean): boolean {
  const grants = ({ entries }: Entry): boolean => withKey(entries, 'policy', 'capabilities', 'variables').length > 0
  const labelled = withKey(top, 'namespace', 'namespaces', 'host_volume', 'node_pool')
  const single = withKey(top, 'agent', 'node', 'operator', 'quota', 'plugin').filter(({ labels }) => !labels.length)
  const rules = [...labelled.flatMap((block) => (isJson ? (block.entries ?? []) : block)), ...single]
  const others = [...top, ...rules.flatMap(({ entries = [] }) => entries)]
  const isMostlyRules = 2 * (labelled.length + single.length) >= top.length
  const isAllRules =
    labelled.length + single.length === top.length && withKey(top, 'namespace').some(({ labels }) => labels.length > 0)
  return (
    (isAllRules || (rules.some(grants) && isMostlyRules)) && !others.some(({ key }) => OF_CONSUL_OR_VAULT.test(key))
  )
}

function isVariableSpec(file: string, top: Entry[], isJson: boolean): boolean {
  if (!withKey(top, 'items').some(({ entries }) => entries)) return false
  if (/\.nv\.\w+$/.test(file)) return true
  const isText = withKey(top, 'items').every(({ entries = [] }) => entries.every((item) => !item.entries))
  const strays = top.filter(({ key }) => !VARIABLE_KEYS.includes(foldKey(key)))
  // In HCL, one key of another kind is more likely a typo.
  return isText && withKey(top, 'path').length > 0 && strays.length <= (isJson ? 0 : 1)
}

/** Many a file has a name and a description, so without another sign only a sound one counts, which can do no harm. */
function isNamespaceSpec(file: string, top: Entry[], isJson: boolean): boolean {
  const [name, second] = withKey(top, 'name')
  if (!name || second || !top.every(({ key }) => NAMESPACE_KEYS.includes(foldKey(key)))) return false
  const limits = withKey(top, 'capabilities').flatMap(({ entries = [] }) => entries)
  if (/(namespace|\bns\b)[^/\\]*([/\\][^/\\]*)?$/i.test(file) || limits.some(({ key }) => /^(en|dis)abled/i.test(key)))
    return true
  const isDescribed = withKey(top, 'description').length > 0
  if (/\.hcl$/i.test(file) && isDescribed) return true
  return isValidName(name.value ?? '') && (isJson ? name.key === 'Name' : /\.hcl$/i.test(file) || isDescribed)
}
