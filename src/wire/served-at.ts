/** Where a client has reached the emulator. Nodes advertise it, since the CLI dials them and sends its token along. */
export interface ServedAt {
  /** An IPv6 address is in brackets. */
  host: string
  port: number
  isTls: boolean
}

export function httpAddress({ host, port }: ServedAt): string {
  return `${host}:${port}`
}

/** As Go prints a host that stands alone. */
export function bareHost({ host }: ServedAt): string {
  return host.replace(/^\[(.*)\]$/, '$1')
}
