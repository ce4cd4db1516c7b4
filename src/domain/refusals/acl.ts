// Refusals of the routes for bootstrap, policies, roles and tokens.
import { formatDuration } from '../../lang/duration.ts'
import type { Int64 } from '../../lang/int64.ts'
import { combined, Refusal } from '../refusal.ts'

const badRequest = (text: string, hint: string): Refusal => new Refusal(400, text, hint)

export const aclsDisabled = (): Refusal => badRequest('ACL support disabled', 'Start the emulator with --acl.')

export const alreadyBootstrapped = (index: number): Refusal =>
  badRequest(
    `ACL bootstrap already done (reset index: ${index})`,
    'Use the management token from the first bootstrap, or the one given as --root-token.',
  )

export const badBootstrapSecret = (): Refusal =>
  badRequest('invalid acl token', 'BootstrapSecret must be a UUID. Leave it out to have one generated.')

export const secretInUse = (): Refusal => badRequest('another token has this secret', 'Give each token its own secret.')

/** Nomad writes these in batches, and over HTTP a batch has one member. */
export const invalid = (what: 'policy' | 'role' | 'token', faults: Refusal[]): Refusal =>
  combined(faults, 400).prefixed(`${what} 0 invalid: `)

export const NAME_ADVICE = 'A name has 1 to 128 letters, digits and hyphens.'

export const badName = (name: string): Refusal => badRequest(`invalid name '${name}'`, NAME_ADVICE)

export const longDescription = (limit: number): Refusal =>
  badRequest(`description longer than ${limit}`, `Shorten the description to ${limit} bytes.`)

export const pathMismatch = (subject: string, field: string): Refusal =>
  badRequest(`${subject} does not match request path`, `Set ${field} in the body to the last part of the path.`)

export const missingFromPath = (text: string): Refusal => badRequest(text, 'Name one after the last slash of the path.')

export const notFound = (what: 'policy' | 'role' | 'token', status = 404): Refusal =>
  new Refusal(status, `ACL ${what} not found`, `\`nomad acl ${what} list\` shows those that exist.`)

export const cannotFind = (what: 'policy' | 'role' | 'token', name: string): Refusal =>
  badRequest(
    `cannot find ${what} ${name}`,
    `The ${what} must exist first. \`nomad acl ${what} list\` shows those that do.`,
  )

export const workloadGap = (outer: string, inner: string): Refusal =>
  badRequest(`${outer} must be set to set ${inner}`, `In JobACL, give the ${outer} too, or leave the ${inner} out.`)

export const roleWithoutPolicies = (): Refusal =>
  badRequest('at least one policy should be specified', 'Give Policies as a list such as [{"Name": "ops"}].')

export const roleNameTaken = (name: string): Refusal =>
  badRequest(`role with name ${name} already exists`, 'Choose another name, or give the ID of that role to update it.')

export const roleRenamedToTaken = (name: string): Refusal =>
  new Refusal(500, `ACL role with name ${name} already exists`, 'Choose a name that no other role has.')

export const badRolePath = (): Refusal =>
  badRequest('invalid URI', 'A role is at /v1/acl/role/ID or /v1/acl/role/name/NAME.')

export const longTokenName = (limit: number): Refusal =>
  badRequest('token name too long', `Shorten the name to ${limit} bytes.`)

export const badTokenType = (): Refusal =>
  badRequest('token type must be client or management', 'Set Type to "client" or "management".')

export const clientWithoutPolicies = (): Refusal =>
  badRequest('client token missing policies or roles', 'Give the token at least one entry in Policies or Roles.')

export const managementWithPolicies = (): Refusal =>
  badRequest(
    'management token cannot be associated with policies or roles',
    'A management token has every right. Leave Policies and Roles out, or set Type to "client".',
  )

const LIFETIME_ADVICE = 'A token lives for between 1m and 24h, or for ever.'

export const negativeTtl = (ttl: Int64): Refusal =>
  badRequest(`token expiration TTL '${formatDuration(ttl)}' should not be negative`, LIFETIME_ADVICE)

export const expiresBeforeCreation = (): Refusal =>
  badRequest('expiration time cannot be before create time', LIFETIME_ADVICE)

export const lifetimeOutOfRange = (side: 'less' | 'more', bound: Int64, lifetime: Int64): Refusal =>
  badRequest(
    `expiration time cannot be ${side} than ${formatDuration(bound)} in the future (was ${formatDuration(lifetime)})`,
    LIFETIME_ADVICE,
  )

export const unchangeable = (change: string): Refusal =>
  badRequest(
    `cannot ${change}`,
    'Send Global, ExpirationTTL and ExpirationTime as the token has them, or create a new token.',
  )

export const badAccessor = (problem: string, status = 500): Refusal =>
  new Refusal(status, `acl token lookup failed: index error: ${problem}`, "A token's AccessorID is a UUID.")

export const noTokenToDelete = (accessor: string): Refusal =>
  badRequest(`Cannot delete nonexistent tokens: ${accessor}`, 'Name the token by its AccessorID, not its SecretID.')

const control = (status: number, message: string): Refusal => new Refusal(status, message, message)

export const presetsNeedAcls = (): Refusal =>
  control(409, 'ACLs are off, so a token would restrict nothing; start the emulator with --acl')

export const unknownAccessor = (): Refusal =>
  control(404, 'no token has this accessor; give its AccessorID, not its secret')

export const tooMuchAsked = (): Refusal =>
  control(
    409,
    'more different rights were asked for than can be kept; DELETE /_mock/journal, and run the program again',
  )
