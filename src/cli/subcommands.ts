// The subcommands. Each is loaded only when it is asked for, so that none slows the server's start.
import { CHECK_FLAGS, EXPLORE_FLAGS, PLUGIN_FLAGS, type Flag } from './flags.ts'

export interface Subcommand {
  /** What follows its name on the command line. */
  usage: string
  /** The sentences that follow its name in the help, above its flags. */
  help: string
  /** For the help: those that the server does not take too. */
  flags: Readonly<Record<string, Flag>>
  /** The exit status after an `InputError`, where 1 would be taken for a verdict. */
  badInputStatus?: number
  /** `run` gets the arguments after the name, and gives the exit status. */
  load(): Promise<{ run(args: string[], env: NodeJS.ProcessEnv): Promise<number> }>
}

export const SUBCOMMANDS = new Map<string, Subcommand>([
  [
    'check',
    {
      usage: '[flags] [PATH...]',
      help: 'says whether the jobs and volumes under each PATH would deploy. It takes the flags that shape a world, and:',
      flags: CHECK_FLAGS,
      badInputStatus: 2,
      load: () => import('./check.ts'),
    },
  ],
  [
    'explore',
    {
      usage: '[flags] -- COMMAND...',
      help: 'runs COMMAND once for each way in which it can be let down. It takes the flags above but --db, and:',
      flags: EXPLORE_FLAGS,
      badInputStatus: 2,
      load: () => import('./explore.ts'),
    },
  ],
  [
    'plugin',
    {
      usage: '[flags]',
      help: 'serves the simulated CSI plugin over gRPC. It reads its options from CSI_SIM, and its node from CSI_NODE:',
      flags: PLUGIN_FLAGS,
      load: () => import('./plugin.ts'),
    },
  ],
])
