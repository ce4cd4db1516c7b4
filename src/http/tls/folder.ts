// A folder of the files that `nomad tls` writes. Those that are there are checked, and the others are made.
import { createPrivateKey, generateKeyPairSync, X509Certificate, type KeyObject } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { InputError } from '../../lang/input-error.ts'
import { realTime } from '../../runtime/clock.ts'

const ROLES = ['server', 'client', 'cli'] as const
const MODES = { folder: 0o755, key: 0o600, certificate: 0o644 }

export interface PairFiles {
  certificate: string
  key: string
}

export type TlsFiles = Record<'ca' | (typeof ROLES)[number], PairFiles>

interface Pair {
  files: PairFiles
  certificate?: X509Certificate
  key?: KeyObject
}

const unusable = (file: string, why: string): InputError => new InputError(`cannot use ${file} for TLS: ${why}`)

/** Rejects with an `InputError` that names a file. Nothing is written until all that is there has been checked. */
export async function prepareFolder(folder: string, needsCli: boolean): Promise<TlsFiles> {
  const pair = (name: string): PairFiles => ({
    certificate: resolve(folder, `${name}.pem`),
    key: resolve(folder, `${name}-key.pem`),
  })
  const files: TlsFiles = {
    ca: pair('nomad-agent-ca'),
    server: pair('global-server-nomad'),
    client: pair('global-client-nomad'),
    cli: pair('global-cli-nomad'),
  }
  if (existsSync(folder) && !statSync(folder).isDirectory()) throw unusable(folder, 'it is not a folder')

  // The CA is written first and read last, so that two emulators can start on one empty folder.
  const leaves = ROLES.map((role) => ({ role, ...read(files[role]) }))
  const ca = read(files.ca)
  for (const leaf of leaves) checkLeaf(leaf, ca)
  const missing = leaves.filter(({ certificate }) => !certificate)
  const needed = missing.find(({ role }) => role === 'server' || (role === 'cli' && needsCli))
  if (!needed) return files
  if (ca.certificate && !ca.key) {
    throw unusable(needed.files.certificate, `it is missing, and cannot be made without ${files.ca.key}`)
  }

  const { makeAuthority, makeCertificate } = await import('./certificates.ts')
  attempt(folder, () => mkdirSync(folder, { recursive: true, mode: MODES.folder }))
  const authority = await complete(ca, makeAuthority)
  for (const leaf of missing) await complete(leaf, (key) => makeCertificate(leaf.role, key, authority))
  return files
}

function read(files: PairFiles): Pair {
  const certificate = existsSync(files.certificate) ? readCertificate(files.certificate) : undefined
  const key = existsSync(files.key) ? readKey(files.key) : undefined
  if (certificate && key && !certificate.checkPrivateKey(key)) {
    throw unusable(files.key, `it is not the key of ${files.certificate}`)
  }
  if (
    certificate &&
    !(Date.parse(certificate.validFrom) <= realTime() && realTime() <= Date.parse(certificate.validTo))
  ) {
    throw unusable(files.certificate, `it is valid only from ${certificate.validFrom} to ${certificate.validTo}`)
  }
  return { files, certificate, key }
}

function checkLeaf({ files, certificate, key }: Pair, ca: Pair): void {
  if (!certificate) return
  if (!key) throw unusable(files.certificate, `its key, ${files.key}, is missing`)
  if (!ca.certificate) throw unusable(files.certificate, `its CA, ${ca.files.certificate}, is missing`)
  if (!certificate.checkIssued(ca.certificate) || !certificate.verify(ca.certificate.publicKey)) {
    throw unusable(files.certificate, `it was not signed by ${ca.files.certificate}`)
  }
}

async function complete(
  { files }: Pair,
  certify: (key: KeyObject) => Promise<string>,
): Promise<{ certificate: X509Certificate; key: KeyObject }> {
  if (!existsSync(files.key)) {
    const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' })
    create(files.key, privateKey.export({ type: 'sec1', format: 'pem' }), MODES.key)
  }
  const key = readKey(files.key)
  if (!existsSync(files.certificate)) {
    const pem = await certify(key).catch(({ message }: Error) => {
      throw unusable(files.certificate, `it is missing, and cannot be made: ${message}`)
    })
    create(files.certificate, pem, MODES.certificate)
  }
  return { certificate: readCertificate(files.certificate), key }
}

/** If another emulator has just made the file, that one counts. */
function create(file: string, content: string | Buffer, mode: number): void {
  try {
    writeFileSync(file, content, { flag: 'wx', mode })
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException
    if (code !== 'EEXIST') throw unusable(file, message)
  }
}

export function readCertificate(file: string): X509Certificate {
  const pem = attempt(file, () => readFileSync(file, 'utf8'))
  return attempt(file, () => new X509Certificate(pem), 'it holds no certificate in PEM')
}

function readKey(file: string): KeyObject {
  const pem = attempt(file, () => readFileSync(file, 'utf8'))
  return attempt(file, () => createPrivateKey(pem), 'it holds no private key in PEM, or one with a passphrase')
}

function attempt<T>(file: string, work: () => T, why?: string): T {
  try {
    return work()
  } catch (error) {
    throw unusable(file, why ?? (error as Error).message)
  }
}
