import type { Cluster } from '../cluster.ts'

/** Does whatever Nomad would now do in the background. Call it holding no volume lock. */
export async function settle(_cluster: Cluster): Promise<void> {}

/** Picks up the work and the alarms of a store that was just opened or restored. */
export async function resume(_cluster: Cluster): Promise<void> {}
