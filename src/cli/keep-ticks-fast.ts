import { executionAsyncResource } from 'node:async_hooks'

const kept: object[] = []

/**
 * Node's HTTP server calls `process.nextTick` several times a request. If a full garbage collection finds no tick
 * object alive, V8 forgets their layout, and builds them the slow way for ever after. Keeping one prevents that,
 * which is worth about a sixth of the rate of reads.
 */
export function keepTicksFast(): void {
  process.nextTick(() => kept.push(executionAsyncResource()))
}
