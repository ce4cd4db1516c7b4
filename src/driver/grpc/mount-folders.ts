// The folders that a real driver mounts into. They hold real data, so only empty ones are ever removed.
import { lstatSync, mkdirSync, rmdirSync } from 'node:fs'
import { dirname, join, posix } from 'node:path'
import { CsiError } from '../../domain/plugins/grpc.ts'

const OWNER_ONLY = 0o700
// Every path that a driver is given ends in such a name.
const MOUNT_POINT = /^r[ow]-(file-system|block-device)-/

export class MountFolders {
  readonly #root: string

  /** `root` is made when it is needed, and goes when it is empty. */
  constructor(root: string) {
    this.#root = root
  }

  /**
   * Where one of Nomad's paths lies on this machine. A volume's ID is part of it, and may hold anything. So `..` stops
   * at the node's folder, and no step on the way has a mount point's name, below which the driver's links could lie.
   */
  locate(nodeId: string, path: string): string {
    const steps = posix.resolve('/', path).split('/')
    const last = steps.length - 1
    return join(
      this.#root,
      nodeId,
      ...steps.map((step, at) => (at < last && MOUNT_POINT.test(step) ? `_${step}` : step)),
    )
  }

  make(folder: string): void {
    try {
      mkdirSync(this.#root, { recursive: true, mode: OWNER_ONLY })
      if (!this.#isOurs()) throw new Error(`${this.#root} is not a folder of this user's`)
      mkdirSync(folder, { recursive: true })
    } catch (error) {
      const hint = `The emulator makes a real driver's mount folders in ${this.#root}. TMPDIR moves them.`
      throw new CsiError('INTERNAL', `cannot make the folder to mount in: ${(error as Error).message}`, hint)
    }
  }

  /** Removes the folder and those above it, as far as they are empty. Says whether it is gone itself. */
  prune(folder: string): boolean {
    if (!this.#isOurs()) return true
    for (let path = folder; path.startsWith(this.#root); path = dirname(path)) {
      try {
        rmdirSync(path)
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'ENOENT') return path !== folder
      }
    }
    return true
  }

  #isOurs(): boolean {
    const root = lstatSync(this.#root, { throwIfNoEntry: false })
    return root !== undefined && root.isDirectory() && root.uid === process.getuid?.()
  }
}
