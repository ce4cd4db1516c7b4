import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type * as SignalExit from 'signal-exit'
import { requirePackage } from './package-files.ts'

export interface TemporaryFolder {
  path: string
  remove(): void
}

/** A private folder that also goes when the process exits or a signal ends it. Only the main thread hears of those. */
export function temporaryFolder(purpose: string): TemporaryFolder {
  const stopListening = requirePackage<typeof SignalExit>('signal-exit').onExit(() => removeFiles())
  const path = mkdtempSync(join(tmpdir(), `nomad-csi-mock-${purpose}-`))
  const removeFiles = (): void => rmSync(path, { recursive: true, force: true })
  return {
    path,
    remove() {
      removeFiles()
      stopListening()
    },
  }
}
