// Two movers race for one lock, and the loser takes over when the winner dies. Run: node examples/lock.test.js
import { startMock } from 'nomad-csi-mock'
import t from 'tap'

/** The code under test: it may move the volume `db` only while it holds the lock. */
function mover(address, name) {
  let lock
  async function ask(operation, body) {
    const url = `${address}/v1/var/movers/db?lock-${operation}`
    const response = await fetch(url, { method: 'PUT', body: JSON.stringify(body) })
    if (response.status === 409) return false
    if (!response.ok) throw new Error(await response.text())
    lock = (await response.json()).Lock
    return true
  }
  return {
    name,
    acquire: () => ask('acquire', { Items: { holder: name }, Lock: { TTL: '30s', LockDelay: '15s' } }),
    renew: () => ask('renew', { Lock: { ID: lock.ID } }),
  }
}

const nomad = await startMock({ scenario: { clock: { frozen: true } } })
t.teardown(() => nomad.close())

const holder = async () => (await nomad.request('GET', '/v1/var/movers/db')).Items.holder

t.test('one mover wins, and the other takes over once its lock has run out', async (t) => {
  const movers = ['east', 'west'].map((name) => mover(nomad.address, name))
  const won = await Promise.all(movers.map(({ acquire }) => acquire()))
  t.same(won.toSorted(), [false, true])
  const [winner, loser] = won[0] ? movers : movers.toReversed()

  await nomad.clock.advance('20s')
  t.ok(await winner.renew())
  t.equal(await holder(), winner.name)

  // The winner falls silent. Nomad waits for twice the TTL and then the delay, which is 75 seconds.
  await nomad.clock.advance('74s')
  t.notOk(await loser.acquire())
  await nomad.clock.advance('1s')
  t.ok(await loser.acquire())
  t.equal(await holder(), loser.name)
  t.notOk(await winner.renew(), 'the first learns that it must stop')
})
