// What is wrong now, and what has put data at risk.
import type { JSX } from 'preact'
import type { Overview } from '../../world/overview/shape.ts'
import { List } from '../lists.tsx'
import { Name, Time, VolumeLink } from '../parts.tsx'

interface Props {
  world: Overview
  none: string
}

export function Problems({ world, none }: Props): JSX.Element {
  const underWay = world.clock.due.length > 0 ? ' Work that only needs time is listed under Clock.' : ''
  return (
    <List world={world} name="problems" title="Needs attention" none={none + underWay}>
      <ul class="findings">
        {world.problems.map(({ kind, id, name, namespace, reason, remedy, volume, plugin }) => {
          // `volume` may also be the name of a host volume, which has no view.
          const isCsi = plugin || world.volumes.some((known) => known.id === volume && known.namespace === namespace)
          const link = volume && isCsi && <VolumeLink volume={volume} namespace={namespace} />
          return (
            <li key={kind + id}>
              <div>
                <span class="kind bad">{kind}</span>{' '}
                {link && volume === name ? link : <Name text={name} namespace={namespace} />}
                {link && volume !== name && <span class="quiet"> about {link}</span>}
              </div>
              <p>{reason}</p>
              <p class="remedy">{remedy}</p>
            </li>
          )
        })}
      </ul>
    </List>
  )
}

export function Hazards({ world, none }: Props): JSX.Element {
  return (
    <List world={world} name="hazards" title="Hazards" none={none}>
      <ul class="findings">
        {world.hazards.map(({ kind, volume, namespace, time, reason }, position) => (
          <li key={world.totals.hazards - position}>
            <div>
              <span class="when quiet">
                <Time at={time} withDate={false} />
              </span>
              <span class="kind warning">{kind}</span> <VolumeLink volume={volume} namespace={namespace} />
            </div>
            <p>{reason}</p>
          </li>
        ))}
      </ul>
    </List>
  )
}
