type Fields = Record<string, unknown>

export function capability(AccessMode = 'single-node-writer', AttachmentMode = 'file-system'): Fields {
  return { AccessMode, AttachmentMode }
}

/** The least that the plugin `sim` needs to create or register a volume, with `fields` on top. */
export function volume(id: string, fields: Fields = {}): Fields {
  return { ID: id, Name: id, PluginID: 'sim', RequestedCapabilities: [capability()], ...fields }
}

/** The body of a register or create request for one volume. */
export function volumeBody(id: string, fields?: Fields): { Volumes: Fields[] } {
  return { Volumes: [volume(id, fields)] }
}
