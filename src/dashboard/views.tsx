// Which sections each view has, and where.
import type { JSX } from 'preact'
import type { Overview } from '../world/overview/shape.ts'
import { Claims } from './sections/claims.tsx'
import { Clock } from './sections/clock.tsx'
import { Faults, Rules } from './sections/faults.tsx'
import { Journal } from './sections/journal.tsx'
import { Hazards, Problems } from './sections/problems.tsx'
import { HostVolumes, Jobs, Nodes, Plugins, Snapshots, Volumes } from './sections/tables.tsx'
import { Volume } from './sections/volume.tsx'

export function RegionView({ world }: { world: Overview }): JSX.Element {
  return (
    <>
      <div class="columns">
        <Problems world={world} none="Nothing is blocked, stuck, failed or leaked." />
        <div>
          <Hazards world={world} none="No data has been put at risk." />
          <Clock world={world} />
        </div>
      </div>
      <div class="columns">
        <div>
          <Claims world={world} none="No volume is claimed. Run a job that mounts one, or POST /_mock/claims." />
          <Jobs world={world} none="No jobs yet. Try: nomad job run FILE" />
          <Volumes world={world} />
          <HostVolumes world={world} />
          <Snapshots world={world} />
          <Nodes world={world} />
          <Plugins world={world} />
        </div>
        <div>
          <Faults world={world} />
          <Rules world={world} />
          <Journal title="Journal" />
        </div>
      </div>
    </>
  )
}

/** `world` holds only what is about the volume. */
export function VolumeView({ world }: { world: Overview }): JSX.Element {
  return (
    <div class="columns">
      <div>
        <Volume world={world} />
        <Problems world={world} none="Nothing is wrong with this volume or its jobs." />
        <Hazards world={world} none="This volume's data has not been put at risk." />
        <Claims world={world} none="Nothing holds this volume." />
        <Jobs world={world} none="No job asks for this volume." />
        <Snapshots world={world} />
      </div>
      <div>
        <Clock world={world} />
        <Journal title="Timeline" />
      </div>
    </div>
  )
}
