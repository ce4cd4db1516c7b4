import type { JSX } from 'preact'
import type { Overview } from '../../world/overview/shape.ts'
import { List, Table } from '../lists.tsx'
import { Name, names, several, Size, Status, Time, VolumeLink } from '../parts.tsx'

interface Props {
  world: Overview
}

const inNamespace = ({ namespace, id }: { namespace: string; id: string }): string => `${namespace} ${id}`

const tallies = (counts: Record<string, number>): JSX.Element[] =>
  Object.entries(counts).map(([status, count]) => (
    <Status key={status} status={status}>
      {count}
    </Status>
  ))

const labelledTime = (label: string, at: string): JSX.Element => (
  <span class="quiet">
    {label} <Time at={at} />
  </span>
)

export function Jobs({ world, none }: Props & { none: string }): JSX.Element {
  return (
    <List world={world} name="jobs" title="Jobs" none={none}>
      <Table
        rows={world.jobs}
        keyOf={inNamespace}
        columns={{
          ID: ({ id, namespace }) => <Name text={id} namespace={namespace} />,
          Type: ({ kind }) => kind,
          Status: ({ status }) => status,
          Runs: ({ counts, nextLaunch }) =>
            several([...tallies(counts), ...(nextLaunch ? [labelledTime('next', nextLaunch)] : [])]),
          Volumes: ({ volumes, hostVolumes, namespace }) =>
            several([
              ...volumes.map((volume) => <VolumeLink volume={volume} namespace={namespace} isBare />),
              ...hostVolumes.map((name) => <Name text={name} />),
            ]),
        }}
      />
    </List>
  )
}

export function Volumes({ world }: Props): JSX.Element {
  return (
    <List world={world} name="volumes" title="CSI volumes" none="No volumes yet. Try: nomad volume create FILE">
      <Table
        rows={world.volumes}
        keyOf={inNamespace}
        columns={{
          ID: ({ id, namespace }) => <VolumeLink volume={id} namespace={namespace} />,
          Name: ({ id, name }) => name && name !== id && <Name text={name} />,
          Plugin: ({ plugin }) => <Name text={plugin} />,
          Size: ({ bytes }) => <Size bytes={bytes} />,
          'Claimed as': ({ accessMode }) => accessMode && <span class="short">{accessMode}</span>,
          'Secret keys': ({ secretKeys }) => names(secretKeys),
        }}
      />
    </List>
  )
}

export function HostVolumes({ world }: Props): JSX.Element {
  return (
    <List world={world} name="hostVolumes" title="Host volumes" none="No host volumes.">
      <Table
        rows={world.hostVolumes}
        keyOf={({ node, name }) => JSON.stringify([node, name])}
        columns={{
          Name: ({ name, namespace }) => <Name text={name} namespace={namespace} />,
          Node: ({ node }) => <Name text={node} />,
          State: ({ state }) => state,
          Plugin: ({ plugin }) => plugin && <Name text={plugin} />,
          Size: ({ bytes }) => bytes > 0 && <Size bytes={bytes} />,
          Path: ({ path }) => <Name text={path} />,
          'Used by': ({ jobs }) => names(jobs),
        }}
      />
    </List>
  )
}

export function Snapshots({ world }: Props): JSX.Element {
  return (
    <List world={world} name="snapshots" title="Snapshots" none="No snapshots.">
      <Table
        rows={world.snapshots}
        keyOf={({ plugin, id }) => `${plugin} ${id}`}
        columns={{
          ID: ({ id, name }) => names(name && !id.includes(name) ? [id, name] : [id]),
          Of: ({ volume, namespace, disk }) =>
            volume ? <VolumeLink volume={volume} namespace={namespace} /> : <Name text={disk} />,
          State: ({ state }) => <Status status={state} />,
          Plugin: ({ plugin }) => <Name text={plugin} />,
          Size: ({ bytes }) => bytes > 0 && <Size bytes={bytes} />,
          Taken: ({ created }) => created && <Time at={created} />,
        }}
      />
    </List>
  )
}

export function Nodes({ world }: Props): JSX.Element {
  return (
    <List world={world} name="nodes" title="Nodes" none="No nodes. PUT /_mock/nodes/NAME adds one.">
      <Table
        rows={world.nodes}
        keyOf={({ name }) => name}
        columns={{
          Name: ({ name }) => <Name text={name} />,
          Datacenter: ({ datacenter }) => <Name text={datacenter} />,
          Status: ({ status }) => <Status status={status} />,
          Scheduling: ({ scheduling, drainDeadline }) => (
            <>
              <Status status={scheduling} /> {drainDeadline && labelledTime('deadline', drainDeadline)}
              {scheduling === 'draining' && !drainDeadline && <span class="quiet">with no deadline</span>}
            </>
          ),
          Allocations: ({ counts }) => several(tallies(counts)),
        }}
      />
    </List>
  )
}

/** A plugin on a disconnected node still counts as healthy, but not as expected. */
function health(healthy: number, expected: number): JSX.Element | string {
  if (healthy + expected === 0) return 'none'
  const text = healthy > expected ? `${healthy} healthy, ${expected} expected` : `${healthy} of ${expected} healthy`
  return <span class={healthy >= expected ? 'short good' : 'short bad'}>{text}</span>
}

export function Plugins({ world }: Props): JSX.Element {
  return (
    <List world={world} name="plugins" title="Plugins" none="No plugin is running. PUT /_mock/plugins/ID starts one.">
      <Table
        rows={world.plugins}
        keyOf={({ id }) => id}
        columns={{
          ID: ({ id }) => <Name text={id} />,
          Provider: ({ provider }) => <Name text={provider} />,
          Controllers: (plugin) => health(plugin.controllersHealthy, plugin.controllersExpected),
          Nodes: (plugin) => health(plugin.nodesHealthy, plugin.nodesExpected),
        }}
      />
    </List>
  )
}
