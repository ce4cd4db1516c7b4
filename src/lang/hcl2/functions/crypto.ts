import { encodeBase64, hashSync } from 'bcryptjs'
import { constants, createHash, privateDecrypt } from 'node:crypto'
import { formatUuid, isUuid } from '../../../runtime/ids.ts'
import { STEPS, type Budget } from '../../budget.ts'
import type { HclFunction } from '../scope.ts'
import { fail, fixed, text, variadic, whole, type Functions } from './define.ts'
import { bytesOfBase64, utf8Of } from './encoding.ts'

const STR = text('str')
const STEPS_PER_BCRYPT_ROUND = 1000
const STEPS_PER_DECRYPTION = 100_000
const BCRYPT_COSTS = { least: 4, usual: 10, most: 31 }
const LONGEST_PASSWORD = 72
const UUID_NAMESPACES = new Map(
  Object.entries({ dns: '0', url: '1', oid: '2', x500: '4' }).map(([name, digit]) => [
    name,
    `6ba7b81${digit}-9dad-11d1-80b4-00c04fd430c8`,
  ]),
)

export function cryptoFunctions(budget: Budget, uuid: () => string): Functions {
  const paid = (steps: number, { run, ...signature }: HclFunction): HclFunction => ({
    ...signature,
    run(args) {
      budget.spend(steps)
      return run(args)
    },
  })
  const hash = (algorithm: string): HclFunction =>
    paid(
      STEPS.heavy,
      fixed([STR], (str) => createHash(algorithm).update(str).digest('hex')),
    )
  return {
    bcrypt: variadic([STR], whole('cost'), ([asked = 0, extra], password) => {
      if (extra !== undefined) fail('bcrypt() takes no more than two arguments')
      if (asked > BCRYPT_COSTS.most || Buffer.byteLength(password) > LONGEST_PASSWORD)
        fail('error occurred generating password')
      const cost = asked < BCRYPT_COSTS.least ? BCRYPT_COSTS.usual : asked
      budget.spend(2 ** cost * STEPS_PER_BCRYPT_ROUND)
      const salt = bytesOfUuid(uuid())
      return hashSync(password, `$2a$${String(cost).padStart(2, '0')}$${encodeBase64(salt, salt.length)}`)
    }),
    md5: hash('md5'),
    rsadecrypt: paid(STEPS_PER_DECRYPTION, fixed([text('ciphertext'), text('privatekey')], decrypt)),
    sha1: hash('sha1'),
    sha256: hash('sha256'),
    sha512: hash('sha512'),
    uuidv4: paid(STEPS.heavy, fixed([], uuid)),
    uuidv5: paid(STEPS.heavy, fixed([text('namespace'), text('name')], nameBasedUuid)),
  }
}

function bytesOfUuid(uuid: string): Buffer {
  return Buffer.from(uuid.replaceAll('-', ''), 'hex')
}

function nameBasedUuid(namespace: string, name: string): string {
  const known = UUID_NAMESPACES.get(namespace) ?? namespace
  if (!isUuid(known)) fail('the namespace must be dns, url, oid, x500 or a UUID')
  const bytes = createHash('sha1').update(bytesOfUuid(known)).update(name).digest()
  bytes.writeUInt8((bytes.readUInt8(6) & 0x0f) | 0x50, 6)
  bytes.writeUInt8((bytes.readUInt8(8) & 0x3f) | 0x80, 8)
  return formatUuid(bytes.toString('hex'))
}

/** Node no longer takes the padding of PKCS #1 v1.5 off by itself: two marks, eight bytes or more, and a zero. */
function decrypt(ciphertext: string, key: string): string {
  const encrypted = bytesOfBase64(ciphertext)
  let padded: Buffer
  try {
    padded = privateDecrypt({ key, passphrase: '', padding: constants.RSA_NO_PADDING }, encrypted)
  } catch {
    fail('the private key is not valid, or does not fit the cipher text')
  }
  const end = padded.indexOf(0, 2)
  return padded.readUInt16BE(0) === 2 && end >= 10 ? utf8Of(padded.subarray(end + 1)) : fail('failed to decrypt')
}
