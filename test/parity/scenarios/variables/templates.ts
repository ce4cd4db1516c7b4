// Which templates keep their task from starting. The emulator runs none, so its side of each note is the job's hint.
import { scenario } from '../../harness/scenario.ts'
import { ITEMS } from './_variables.ts'

/** `HERE` stands for a variable that exists, and `GONE` for one that does not. */
const TEMPLATES: (string | { EmbeddedTmpl: string; LeftDelim: string; RightDelim: string })[] = [
  '{{ with nomadVar "GONE" }}{{ .keep }}{{ else }}none{{ end }}',
  '{{- with $v := nomadVar `GONE` -}}x{{ end }}',
  '{{ $v := nomadVar "GONE" }}x',
  '{{ (nomadVar "GONE").keep }}',
  '{{ "GONE" | nomadVar }}',
  '{{ range $k, $v := nomadVar "GONE" }}x{{ end }}',
  '{{ with nomadVar "HERE" }}{{ with nomadVar "GONE" }}x{{ end }}{{ end }}',
  '{{ if false }}{{ if true }}{{ end }}{{ end }}{{ "}}" }}{{ nomadVar "GONE" }}',
  '{{ nomadVarExists "GONE" }}{{ nomadVar "GONE" }}',
  '{{ nomadVar "GONE@default" }}',
  '{{ nomadVar "HERE@apps" }}',
  '{{ nomadVar "nomad/jobs/${NOMAD_JOB_NAME}" }}',
  { EmbeddedTmpl: '[[ with nomadVar "GONE" ]]x[[ end ]]', LeftDelim: '[[', RightDelim: ']]' },

  '{{ with nomadVar "HERE" }}{{ .keep }}{{ end }}',
  '{{ nomadVar " /HERE/ " }}{{ nomadVar "HERE@default.global" }}{{ nomadVar "nomad//jobs" }}{{ nomadVar "" }}',
  '{{ if nomadVarExists "GONE" }}{{ with nomadVar "GONE" }}x{{ end }}{{ end }}',
  '{{ if true }}{{ else if nomadVar "GONE" }}{{ end }}{{ if and false (nomadVar "GONE") }}{{ end }}',
  '{{ with nomadVar "HERE" }}x{{ else }}{{ nomadVar "GONE" }}{{ end }}',
  '{{ with env "UNSET" }}{{ nomadVar "GONE" }}{{ end }}',
  '{{ or "a" (nomadVar "GONE") }}{{ range nomadVarList "none" }}{{ nomadVar "GONE" }}{{ end }}',
  '{{/* {{ nomadVar "GONE" }} */}}{{- /* nomadVar "GONE" */ -}} nomadVar "GONE" {{ `{{ nomadVar "GONE" }}` }}',
  '{{ define "unused" }}{{ nomadVar "GONE" }}{{ end }}',
  '{{ nomadVar (printf "%s/jobs" "nomad") }}{{ printf "%s/jobs" "nomad" | nomadVar }}',
  { EmbeddedTmpl: '{{ nomadVar "GONE" }}', LeftDelim: '[[', RightDelim: ']]' },
]

export default scenario({}, async (nomad) => {
  await nomad.call('PUT /v1/var/nomad/jobs', ITEMS)
  const hints: string[] = []
  for (const [at, written] of TEMPLATES.entries()) {
    const text = JSON.stringify(typeof written === 'string' ? { EmbeddedTmpl: written } : written)
    const template = JSON.parse(text.replaceAll('HERE', 'nomad/jobs').replaceAll('GONE', `nomad/jobs/j${at}`))
    const task = {
      Name: 'app',
      Driver: 'raw_exec',
      Config: { command: '/bin/sleep', args: ['600'] },
      Resources: { CPU: 10, MemoryMB: 10 },
      LogConfig: { Disabled: true },
      Templates: [{ DestPath: 'local/env', ...template }],
    }
    const body = { Job: { ID: `j${at}`, TaskGroups: [{ Name: 'app', EphemeralDisk: { SizeMB: 110 }, Tasks: [task] }] } }
    hints.push(String((await nomad.send('PUT /v1/jobs', { body })).headers['x-mock-hint']))
  }

  async function startsOnNomad(job: string): Promise<boolean> {
    const event = await nomad.until(`the task of ${job}`, async () => {
      const [allocation] = await nomad.call(`GET /v1/job/${job}/allocations`)
      const events: any[] = allocation?.TaskStates?.app?.Events ?? []
      return (
        events.find(({ Type }) => Type === 'Started') ??
        events.find(({ DisplayMessage }) => /^(Missing|Template failed)/.test(DisplayMessage))
      )
    })
    return event.Type === 'Started'
  }

  await nomad.pause(10_000)
  for (const [at, template] of TEMPLATES.entries()) {
    const starts = nomad.target.isReal ? await startsOnNomad(`j${at}`) : !hints[at].includes('would not start')
    nomad.note(JSON.stringify(template), { starts })
  }
})
