// Replays every scenario on the emulator. For some only: node --import tsx test/parity/parity.test.ts NAME…
import t from 'tap'
import { faults } from './harness/compare.ts'
import { startEmulator } from './harness/emulator.ts'
import { loadScenario, readRecording, scenarioNames } from './harness/files.ts'
import { IndexOrder } from './harness/index-order.ts'
import { Session } from './harness/session.ts'
import { specViolations } from './harness/spec.ts'

const SHOWN_FAULTS = 12

for (const name of scenarioNames(process.argv.slice(2))) {
  await t.test(name, async (t) => {
    const { needs, run } = await loadScenario(name)
    const recording = readRecording(name)
    const emulator = await startEmulator(needs)
    t.teardown(emulator.close)
    const session = await Session.open(emulator, needs)
    await t.resolves(run(session), 'the scenario runs to its end')

    const order = new IndexOrder()
    session.steps.slice(0, recording.length).forEach((step, at) => {
      const violations = step.options.pick ? [] : specViolations(recording[at])
      const found = [...faults(recording[at], step), ...violations, ...order.faults(recording[at], step)].slice(
        0,
        SHOWN_FAULTS,
      )
      const { step: title, request } = step.entry
      if (found.length === 0) t.pass(title)
      else t.fail(title, { request, faults: found.join('\n'), at: null, stack: '' })
    })
    t.equal(session.steps.length, recording.length, 'it has as many steps as its recording')
  })
}
