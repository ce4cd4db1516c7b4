// The real CLI, on the commands that run jobs and manage nodes.
import t, { type Test } from 'tap'
import { startMock } from '../../src/index.ts'
import { call } from '../support/http.ts'
import { nomadCli } from '../support/nomad-cli.ts'
import { until } from '../support/until.ts'
import { volumeBody } from '../support/volumes.ts'

const writer = (name: string, image = 'postgres:17') => `
job "${name}" {
  group "db" {
    network {
      mode = "bridge"
      port "sql" { to = 5432 }
    }
    service {
      name = "${name}"
      port = "sql"
    }
    volume "data" {
      type            = "csi"
      source          = "data"
      access_mode     = "single-node-writer"
      attachment_mode = "file-system"
    }
    task "server" {
      driver = "docker"
      config { image = "${image}" }
      vault { role = "db" }
      template {
        data        = "PASSWORD={{ with secret \\"db\\" }}{{ .Data.password }}{{ end }}"
        destination = "secrets/env"
      }
      volume_mount {
        volume      = "data"
        destination = "/var/lib/postgresql"
      }
    }
  }
}`

const PLUGIN = `
job "storage" {
  type = "system"
  group "csi" {
    task "plugin" {
      driver = "podman"
      config {
        image      = "example/csi"
        privileged = true
      }
      env { CSI_SIM = jsonencode({ requiredSecrets = { password = "hunter2" } }) }
      csi_plugin {
        id   = "nfs"
        type = "monolith"
      }
    }
  }
}`

async function setUp(t: Test) {
  const mock = await startMock({ nodes: 2, acl: true })
  t.teardown(() => mock.close())
  await call(mock, 'PUT /v1/volume/csi/data/create', volumeBody('data'))
  const cli = nomadCli(mock)

  /** Runs a command that must end with `code`, and gives all that it printed. */
  async function nomad(command: string, input?: string, code = 0): Promise<string> {
    const result = await cli(command, { input })
    t.equal(result.code, code, `nomad ${command}`, result)
    t.notMatch(result.stderr, 'does not emulate')
    return result.stdout + result.stderr
  }
  async function runningAllocation(job: string) {
    const allocations: any[] = await call(mock, `GET /v1/job/${job}/allocations`)
    return allocations.find(({ ClientStatus }) => ClientStatus === 'running')
  }
  return { mock, nomad, runningAllocation }
}

t.test('a volume passes from one job to the next', async (t) => {
  const { nomad, runningAllocation } = await setUp(t)
  t.match(await nomad('job validate -', writer('first')), 'Job validation successful')
  t.match(await nomad('job run -', writer('first')), /Allocation "\w+" created[^]*Deployment completed successfully/)
  t.match(await nomad('job status'), /first +service +50 +running/)
  t.match(await nomad('job status first'), /db +0 +0 +1 +0 +0 +0 +0/)

  const { ID, EvalID } = await runningAllocation('first')
  t.match(await nomad(`alloc status ${ID.slice(0, 8)}`), /Task "server" is "running"[^]*CSI Volumes/)
  t.match(await nomad(`alloc status -verbose ${ID}`), /data +data +sim/)
  t.match(await nomad(`eval status ${EvalID.slice(0, 8)}`), /Status += complete/)

  // As on a cluster, the CLI would wait for this job's deployment without end.
  await nomad('job run -detach -', writer('second'))
  t.match(await nomad('job status second'), /Placement Failure[^]*exhausted its available writer claims/)
  t.match(await nomad('job stop first'), 'finished with status "complete"')
  t.ok(await runningAllocation('second'))

  await nomad('system gc')
  t.match(await nomad('job status first', '', 1), 'No job(s) with prefix or ID "first" found')
  await nomad('job stop -purge second')
  t.match(await nomad('volume status data'), 'No allocations placed')
})

t.test('an update is planned, run and remembered', async (t) => {
  const { nomad, runningAllocation } = await setUp(t)
  await nomad('job run -check-index 0 -', writer('db'))
  const before = await runningAllocation('db')
  const updated = writer('db', 'postgres:18')
  t.match(await nomad('job plan -', updated, 1), /1 create\/destroy update[^]*"postgres:17" => "postgres:18"/)
  await nomad('job run -', updated)
  t.not((await runningAllocation('db')).ID, before.ID)
  t.match(await nomad('job history -p db'), '"postgres:17" => "postgres:18"')
  t.equal((await nomad('job inspect -hcl db')).trim(), updated.trim())
  t.match(
    await nomad('job run -', updated.replace('single-node-writer', 'multi-node-reader-only'), 1),
    'must be read-only',
  )
})

t.test('job run follows a deployment to its failure, and then the rollback', async (t) => {
  const { mock, nomad } = await setUp(t)
  await nomad('job run -detach -', writer('db'))
  const update = 'update {\n canary = 1\n auto_revert = true\n }\n network {'
  const running = nomad('job run -', writer('db', 'postgres:18').replace('network {', update), 1)
  await until('the CLI to follow it', async () =>
    (await mock.journal.list()).some(({ path }) => path.includes('/deployment/')),
  )
  await mock.clock.advance('10m')
  t.match(await running, /progress deadline - rolling back to job version 0[^]*completed successfully/)
  t.match(await nomad('job scale db 0'), 'finished with status "complete"')
  t.match(await nomad('deployment list'), /db +1 +failed/)
})

t.test('an allocation is stopped, and then drained off its node', async (t) => {
  const { nomad, runningAllocation } = await setUp(t)
  await nomad('job run -', writer('db'))
  const first = await runningAllocation('db')
  t.match(await nomad(`alloc stop ${first.ID.slice(0, 8)}`), 'finished with status "complete"')
  const { ID, NodeID, NodeName } = await runningAllocation('db')
  t.not(ID, first.ID)

  t.match(await nomad('node status -verbose'), /node-1 +<none> +127.0.0.1 +1.11.3 +false +eligible +ready/)
  const status = await nomad(`node status -verbose ${NodeID.slice(0, 8)}`)
  t.match(status, /CSI Drivers += sim[^]*CSI Volumes[^]*data +data +default +sim[^]*podman +true +true/)

  t.match(await nomad(`node drain -enable -yes ${NodeID}`), 'Drain complete')
  t.not((await runningAllocation('db')).NodeName, NodeName)
  t.match(await nomad(`node eligibility -enable ${NodeID}`), 'eligible for scheduling')
})

t.test('a job runs a plugin, and keeps its secrets', async (t) => {
  const { nomad } = await setUp(t)
  await nomad('job run -', PLUGIN)
  t.match(await nomad('plugin status nfs'), /Controllers Healthy += 2[^]*Nodes Healthy += 2/)
  const inspected = await nomad('job inspect storage')
  t.match(inspected, '[REDACTED]')
  t.notMatch(inspected + (await nomad('job plan -', PLUGIN.replace('hunter2', 'hunter3'), 1)), 'hunter')
})

t.test('the cluster describes itself', async (t) => {
  const { nomad } = await setUp(t)
  t.match(await nomad('server members'), /node-1.global +127.0.0.1 +4648 +alive +true +3 +1.11.3 +dc1 +global/)
  t.match(await nomad('agent-info'), 'leader = true')
  t.match(await nomad('node status -self'), /Name += node-1/)
})
