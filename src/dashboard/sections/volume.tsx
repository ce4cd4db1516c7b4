// The head of one volume's view: how it is registered, its disk, and where its data came from.
import type { ComponentChildren, JSX } from 'preact'
import { useContext, useEffect } from 'preact/hooks'
import type { Overview } from '../../world/overview/shape.ts'
import { Section } from '../lists.tsx'
import { Page } from '../page.ts'
import { Link, Name, names, several, Size, VolumeLink } from '../parts.tsx'

type Disk = NonNullable<Overview['disk']>

export function Volume({ world: { volumes, disk } }: { world: Overview }): JSX.Element {
  const { volume: id, namespace } = useContext(Page).view
  const [volume] = volumes
  // The link that led here is gone, and the focus with it.
  useEffect(() => document.getElementById('volume-title')?.focus({ preventScroll: true }), [])

  const facts: Record<string, ComponentChildren> = {
    Name: volume?.name && volume.name !== id && <Name text={volume.name} />,
    Size: volume && <Size bytes={volume.bytes} />,
    'Claimed as': volume?.accessMode,
    'Secret keys': volume && names(volume.secretKeys),
    ...(disk && factsOf(disk, id, namespace)),
  }
  const title = (
    <>
      Volume <Name text={id} namespace={namespace} />
    </>
  )
  return (
    <Section id="volume" title={title} tools={<Link to={{}}>Back to the whole region</Link>}>
      {!volume && <p class="warning">No such volume is registered{disk && ', but its disk is still in storage'}.</p>}
      <dl>
        {Object.entries(facts)
          .filter(([, value]) => value)
          .map(([term, value]) => (
            <div key={term}>
              <dt>{term}</dt>
              <dd>{value}</dd>
            </div>
          ))}
      </dl>
    </Section>
  )
}

function factsOf(disk: Disk, ownId: string, ownNamespace: string): Record<string, ComponentChildren> {
  const { id, plugin, isListed, attachedTo, otherVolumes, source, data, copies } = disk
  return {
    Disk: (
      <>
        <Name text={id} /> of the plugin <Name text={plugin} />
        {!isListed && <span class="warning">, which does not list it</span>}
      </>
    ),
    'Attached to': names(attachedTo) || (isListed && 'No node'),
    'Same disk as': several(otherVolumes.map(linkTo)),
    'Made from': source && (
      <>
        The {source.kind} <Name text={source.id} /> {source.volume && <>of {linkTo(source)}</>}
      </>
    ),
    Data:
      data.length === 0
        ? 'None is known: no writer has mounted the disk'
        : data.map((layer, position) => (
            <p key={position}>
              {position === 0 ? 'Written to ' : 'On top of the data of '}
              {layer.volume === ownId && layer.namespace === ownNamespace ? 'this volume' : linkTo(layer)}
              {!layer.isLatest && <span class="warning">, which has been written to since</span>}
            </p>
          )),
    'Copied to': several(copies.map(linkTo)),
  }
}

function linkTo({ volume, namespace }: Disk['otherVolumes'][number]): JSX.Element {
  return volume === null ? <>a disk that no volume names</> : <VolumeLink volume={volume} namespace={namespace} />
}
