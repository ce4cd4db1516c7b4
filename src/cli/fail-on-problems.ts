import { controlsOf } from '../sdk/controls.ts'
import type { Reach } from '../sdk/env.ts'
import { finalProblems } from '../sdk/final-problems.ts'
import { MockError, openTransport } from '../sdk/transport.ts'

/** Prints the problems of a world whose command has succeeded, and gives the exit status. */
export async function failOnProblems({ address, token, tlsEnv }: Reach): Promise<number> {
  const transport = openTransport(address, token, tlsEnv)
  try {
    const problems = await finalProblems(controlsOf(transport))
    if (problems) console.error(`nomad-csi-mock: the command succeeded, but ${problems}`)
    return problems ? 1 : 0
  } catch (error) {
    // The command may have deleted the root token, for example.
    if (!(error instanceof MockError)) throw error
    console.error(`nomad-csi-mock: cannot look for problems: ${error.message}`)
    return 1
  } finally {
    transport.close()
  }
}
