import { install } from '@sinonjs/fake-timers'
import { startMock } from 'nomad-csi-mock'
import t from 'tap'
import { suite } from './suite.cjs'

let clock

suite({
  startMock,
  test: (name, run) => t.test(name, (t) => t.resolves(run())),
  // Node's own HTTP client needs nextTick.
  fakeTimers: (now) => (clock = install({ now, toNotFake: ['nextTick'] })),
  realTimers: () => clock.uninstall(),
})
