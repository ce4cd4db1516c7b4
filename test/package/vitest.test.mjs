import { startMock } from 'nomad-csi-mock'
import { test, vi } from 'vitest'
import { suite } from './suite.cjs'

suite({ startMock, test, fakeTimers: (now) => vi.useFakeTimers({ now }), realTimers: () => vi.useRealTimers() })
