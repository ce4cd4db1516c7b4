// Everything that a simulated plugin can refuse, and the hint for each. A profile says which it does, and in what words.

const CREATE_IT =
  'If the volume is meant to be created, do not register it: in a scenario, a spec with an external_id needs `register: false`.'
const FIND_IT = 'Otherwise check the external ID, or add the disk with PUT /_mock/plugins/{plugin}/volumes/ID.'

export const RULES = {
  missingParameter: 'a volume needs the parameter "{key}".',
  unknownParameter: 'it knows no parameter "{key}" for {rpc}. It knows {choices}.',
  badParameter: 'the parameter "{key}" must be {choices}.',
  unpairedParameter: 'the parameter "{key}" needs {choices} beside it.',
  missingSecret: '{rpc} needs the secret "{key}".',
  badSecretKey: 'the key of a secret must be {choices}.',
  badName: 'the name must be {choices}.',
  longName: 'a name takes at most {choices} bytes of UTF-8, and this one has {bytes}.',
  largeMap: 'the keys and values of the {key} take at most {choices} bytes together, and these have {bytes}.',
  unsupportedMode: 'it does not take {modes}{remedy}.{choices}',
  unsupportedSource: 'it lacks the capability {key}, so a volume cannot be filled from that source.',
  missingTopologyKey: 'each requested topology needs the segment "{key}".',
  unsupportedTopology:
    'it reports no topology, so none may be requested. Leave the request out, or give the plugin the option "topology".',
  tooFewZones: 'a volume with {choices} lies in two zones, so its topology request must name two.',
  cloneElsewhere: 'a clone stays in the zone of its source, so its topology request must allow "{zone}".',
  cloneDiffers: 'a clone must have the same parameter "{key}" as its source, which has {choices}.',
  repeatedName:
    'storage already holds "{volume}" under that name, and it differs in its {key}. ' +
    'Choose another name, or register that one.',

  negativeSize: 'a size cannot be negative.',
  noMinimum: 'a maximum size needs a minimum beside it.',
  limitTooLow: 'the volume would get {bytes} bytes, which is over the maximum that was asked for.',
  tooLarge: 'once it is rounded up, the size must still fit in 63 bits.',
  smallerThanSource: 'ask for at least the size of the source, which is {sourceBytes} bytes.',
  limitBelowSource: 'a copy is as large as its source, so the maximum must be at least {sourceBytes} bytes.',
  poolFull: 'its "capacity" option leaves {free} bytes free. Delete a volume, or raise the capacity.',

  unknownDisk:
    'its storage has no "{volume}". It knows volumes by external ID, of the form "{form}". ' +
    'PUT /_mock/plugins/{plugin}/volumes/ID adds a disk that was made elsewhere.',
  unknownDiskAtRegister: `its storage has no "{volume}". ${CREATE_IT} ${FIND_IT}`,
  unknownDiskAtMount: `its storage has no "{volume}", though Nomad does. ${CREATE_IT} ${FIND_IT}`,
  malformedId: `an external ID must be {choices}. Use the one that creating the volume gave. ${CREATE_IT}`,
  deleteAttached: 'the disk is attached to {nodes}, by a claim or by a leak that GET /_mock/problems lists.',
  deleteWithClones: 'volumes were cloned or restored from this one. Delete those first.',

  unknownNode: 'it runs on no node with the ID "{node}".',
  secondNode: 'the disk is for a single node, and {nodes} has it. Release it there first.',
  nodeFull: 'a node holds at most {choices} of its volumes.',
  readOnlyAttach: 'it lacks PUBLISH_READONLY, and Nomad asks for it anyway. Set read_only on the volume_mount only.',
  attachedOtherwise: 'the node already has the disk as {modes}. Its claims on one node must agree.',
  missingContext: `a mount needs "{key}" in the context of the volume, which creating a volume fills in. ${CREATE_IT} A volume that exists needs a context block.`,
  unknownContext: 'a mount takes no "{key}" in the context of the volume. It takes {choices}.',
  badContext: 'in the context of the volume, "{key}" must be {choices}.',
  exceedsCapabilities:
    'the disk was created only as {modes}. Mount it as that, or create it with both attachment modes.',
  wrongContext: 'the context of the volume must hold the "{key}" that storage has. Register it with that context.',
  notAttached: 'a mount needs the "{key}" that attaching gives, so the plugin needs a controller.',

  unknownSnapshot: 'SnapshotID takes the ID that the snapshot list shows, of the form "{form}".',
  snapshotNotReady: 'a snapshot can be restored only once the list shows it with IsReady. Wait, or advance the clock.',
  repeatedSnapshotName: '"{snapshot}" is a snapshot of "{volume}". Choose another name.',
  badToken: 'next_token must be the NextToken of the page before, and that entry must still exist.',
  smallPage: 'per_page must be at least {choices}, or left out.',
}

export type Rule = keyof typeof RULES
