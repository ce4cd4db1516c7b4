import type { Plugin, PluginInstance, PluginRole } from '../domain/plugins/plugin.ts'
import { RecordTable } from './record-table.ts'
import { prefixEnd } from './sql.ts'

export class PluginTable extends RecordTable<Plugin> {
  protected readonly name = 'plugins'
  protected override readonly key = ['id']

  get(id: string): Plugin | undefined {
    return this.one(id)
  }

  /** In order of ID. */
  list(prefix = ''): Plugin[] {
    return this.select('WHERE id >= ? AND id < ? ORDER BY id', prefix, prefixEnd(prefix))
  }

  put(plugin: Plugin): void {
    const record = this.stamped(plugin)
    this.save({ id: record.id }, {}, record)
    this.ledger.changed({ kind: 'plugin', namespace: '', id: record.id, record })
  }

  delete(record: Plugin): void {
    this.remove(record.id)
    this.ledger.changed({ kind: 'plugin', namespace: '', id: record.id, record, deleted: true })
  }
}

/** An instance is part of its plugin and of its node: whoever changes one announces those. */
export class PluginInstanceTable extends RecordTable<PluginInstance> {
  protected readonly name = 'plugin_instances'
  protected override readonly key = ['node_id', 'plugin_id', 'role']

  get(pluginId: string, role: PluginRole, nodeId: string): PluginInstance | undefined {
    return this.one(nodeId, pluginId, role)
  }

  running(pluginId: string): PluginInstance[] {
    return this.select('WHERE plugin_id = ? AND is_running ORDER BY rowid', pluginId)
  }

  anyRunning(pluginId: string): boolean {
    return this.exists('WHERE plugin_id = ? AND is_running', pluginId)
  }

  /** Stopped ones included. */
  onNode(nodeId: string): PluginInstance[] {
    return this.cached(nodeId, () => this.select('WHERE node_id = ? ORDER BY plugin_id, role', nodeId))
  }

  /** A healthy one if there is any, or else a running one, or else one that has stopped. */
  best(pluginId: string, role: PluginRole): PluginInstance | undefined {
    const clauses = 'WHERE plugin_id = ? AND role = ? ORDER BY is_healthy DESC, is_running DESC'
    return this.cached(`${role} ${pluginId}`, () => this.first(clauses, pluginId, role))
  }

  countHealthy(pluginId: string, role: PluginRole): number {
    return this.count('WHERE plugin_id = ? AND role = ? AND is_healthy = 1', pluginId, role)
  }

  put(instance: PluginInstance): void {
    const { pluginId, role, nodeId, running, healthy } = instance
    const replaced = this.get(pluginId, role, nodeId)
    this.ledger.changed({ kind: 'instance', namespace: '', id: pluginId, record: instance, replaced })
    this.save(
      { plugin_id: pluginId, role, node_id: nodeId },
      { is_running: Number(running), is_healthy: Number(healthy) },
      instance,
    )
  }

  deleteOnNode(nodeId: string): void {
    for (const record of this.onNode(nodeId)) {
      this.ledger.changed({
        kind: 'instance',
        namespace: '',
        id: record.pluginId,
        record,
        replaced: record,
        deleted: true,
      })
    }
    this.sql.run('DELETE FROM plugin_instances WHERE node_id = ?', nodeId)
  }
}
