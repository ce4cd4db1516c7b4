import type { JSX } from 'preact'
import type { Overview } from '../../world/overview/shape.ts'
import { List, Name, Section, Size, Table, Time } from '../parts.tsx'

interface Props {
  world: Overview
}

const TONES: Record<string, string | undefined> = { running: 'good', failed: 'bad', lost: 'bad', queued: 'bad' }

const inNamespace = ({ namespace, id }: { namespace: string; id: string }): string => `${namespace} ${id}`
const names = (texts: string[]): JSX.Element | false =>
  texts.length > 0 && (
    <span class="several">
      {texts.map((text) => (
        <Name key={text} text={text} />
      ))}
    </span>
  )

export function Jobs({ world: { jobs, totals } }: Props): JSX.Element {
  return (
    <List
      id="jobs"
      title="Jobs"
      what="jobs"
      shown={jobs.length}
      total={totals.jobs}
      none="No jobs yet. Try: nomad job run FILE"
    >
      <Table
        rows={jobs}
        keyOf={inNamespace}
        columns={{
          ID: ({ id, namespace }) => <Name text={id} namespace={namespace} />,
          Type: ({ kind }) => kind,
          Status: ({ status }) => status,
          Runs: (job) => <Runs job={job} />,
          Volumes: ({ volumes }) => names(volumes),
        }}
      />
    </List>
  )
}

/** Its allocations, or else its children. */
function Runs({ job: { counts, nextLaunch } }: { job: Overview['jobs'][number] }): JSX.Element {
  return (
    <span class="several">
      {Object.entries(counts).map(([status, count]) => (
        <span key={status} class={`short ${TONES[status] ?? ''}`}>
          {count} {status}
        </span>
      ))}
      {nextLaunch && (
        <span class="quiet">
          next <Time at={nextLaunch} />
        </span>
      )}
    </span>
  )
}

export function Volumes({ world: { volumes, totals } }: Props): JSX.Element {
  const none = 'No volumes yet. Try: nomad volume create FILE'
  return (
    <List id="volumes" title="CSI volumes" what="volumes" shown={volumes.length} total={totals.volumes} none={none}>
      <Table
        rows={volumes}
        keyOf={inNamespace}
        columns={{
          ID: ({ id, namespace }) => <Name text={id} namespace={namespace} />,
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

export function HostVolumes({ world: { hostVolumes, totals } }: Props): JSX.Element {
  return (
    <List
      id="host-volumes"
      title="Host volumes"
      what="host volumes"
      shown={hostVolumes.length}
      total={totals.hostVolumes}
      none="No host volumes."
    >
      <Table
        rows={hostVolumes}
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

export function Snapshots({ world: { snapshots, totals } }: Props): JSX.Element {
  return (
    <List
      id="snapshots"
      title="Snapshots"
      what="snapshots"
      shown={snapshots.length}
      total={totals.snapshots}
      none="No snapshots."
    >
      <Table
        rows={snapshots}
        keyOf={({ plugin, id }) => `${plugin} ${id}`}
        columns={{
          ID: ({ id }) => <Name text={id} />,
          Of: ({ volume }) => <Name text={volume} />,
          Plugin: ({ plugin }) => <Name text={plugin} />,
          Size: ({ bytes }) => <Size bytes={bytes} />,
          Taken: ({ created }) => <Time at={created} />,
        }}
      />
    </List>
  )
}

export function Plugins({ world: { plugins } }: Props): JSX.Element {
  const health = (healthy: number, expected: number): JSX.Element | string =>
    expected === 0 ? (
      'none'
    ) : (
      <span class={healthy >= expected ? 'short good' : 'short bad'}>{`${healthy} of ${expected} healthy`}</span>
    )
  return (
    <Section id="plugins" title="Plugins">
      {plugins.length === 0 ? (
        <p class="quiet">No plugin is running. PUT /_mock/plugins/ID starts one.</p>
      ) : (
        <Table
          rows={plugins}
          keyOf={({ id }) => id}
          columns={{
            ID: ({ id }) => <Name text={id} />,
            Provider: ({ provider }) => <Name text={provider} />,
            Controllers: (plugin) => health(plugin.controllersHealthy, plugin.controllersExpected),
            Nodes: (plugin) => health(plugin.nodesHealthy, plugin.nodesExpected),
          }}
        />
      )}
    </Section>
  )
}
