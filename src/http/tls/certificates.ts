// Makes certificates like those of `nomad tls ca create` and `nomad tls cert create`.
import 'reflect-metadata'
import * as x509 from '@peculiar/x509'
import { createHash, createPublicKey, webcrypto, type KeyObject, type X509Certificate } from 'node:crypto'
import { realTime } from '../../runtime/clock.ts'

const DAY_MS = 86_400_000
const { digitalSignature, keyCertSign, cRLSign, keyEncipherment } = x509.KeyUsageFlags

export async function makeAuthority(key: KeyObject): Promise<string> {
  const publicKey = publicKeyOf(key)
  const number = createHash('sha256').update(new Uint8Array(publicKey.rawData)).digest().readBigUInt64BE()
  const name = `CN=Nomad Agent CA ${number}`
  const certificate = await x509.X509CertificateGenerator.create({
    ...validFor(5 * 365),
    subject: name,
    issuer: name,
    publicKey,
    signingKey: await signingKeyOf(key),
    extensions: [
      new x509.KeyUsagesExtension(digitalSignature | keyCertSign | cRLSign, true),
      new x509.BasicConstraintsExtension(true, undefined, true),
      await x509.SubjectKeyIdentifierExtension.create(publicKey),
    ],
  })
  return `${certificate.toString('pem')}\n`
}

/** `role` is `server`, `client` or `cli`. Each is good at both ends of a connection. */
export async function makeCertificate(
  role: string,
  key: KeyObject,
  authority: { certificate: X509Certificate; key: KeyObject },
): Promise<string> {
  const name = `${role}.global.nomad`
  const publicKey = publicKeyOf(key)
  const issuer = new x509.X509Certificate(authority.certificate.toString())
  const issuerKeyId = issuer.getExtension(x509.SubjectKeyIdentifierExtension)?.keyId
  const certificate = await x509.X509CertificateGenerator.create({
    ...validFor(365),
    subject: `CN=${name}`,
    issuer: issuer.subjectName,
    publicKey,
    signingKey: await signingKeyOf(authority.key),
    extensions: [
      new x509.KeyUsagesExtension(digitalSignature | keyEncipherment, true),
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth, x509.ExtendedKeyUsage.clientAuth]),
      new x509.BasicConstraintsExtension(false, undefined, true),
      await x509.SubjectKeyIdentifierExtension.create(publicKey),
      ...(issuerKeyId ? [new x509.AuthorityKeyIdentifierExtension(issuerKeyId)] : []),
      new x509.SubjectAlternativeNameExtension([
        { type: 'dns', value: name },
        { type: 'dns', value: 'localhost' },
        ...(role === 'cli' ? [] : [{ type: 'ip' as const, value: '127.0.0.1' }]),
      ]),
    ],
  })
  return `${certificate.toString('pem')}\n`
}

/** From a little while ago, since a container's clock may run ahead of its client's. */
function validFor(days: number): { notBefore: Date; notAfter: Date } {
  return { notBefore: new Date(realTime() - 60_000), notAfter: new Date(realTime() + days * DAY_MS) }
}

function publicKeyOf(key: KeyObject): x509.PublicKey {
  return new x509.PublicKey(createPublicKey(key).export({ type: 'spki', format: 'pem' }).toString())
}

function signingKeyOf(key: KeyObject): Promise<webcrypto.CryptoKey> {
  const jwk = key.export({ format: 'jwk' })
  const algorithm =
    jwk.kty === 'RSA' ? { name: 'RSASSA-PKCS1-v1_5', hash: 'SHA-256' } : { name: 'ECDSA', namedCurve: jwk.crv }
  return webcrypto.subtle.importKey('jwk', jwk, algorithm, false, ['sign'])
}
