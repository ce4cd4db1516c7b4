import { mock, test } from 'node:test'
import { startMock } from 'nomad-csi-mock'
import { suite } from './suite.cjs'

suite({ startMock, test, fakeTimers: (now) => mock.timers.enable({ now }), realTimers: () => mock.timers.reset() })
