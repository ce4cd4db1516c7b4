// Tells from a plugin's task which real driver it runs.
import { PROFILE_NAMES, PROFILES, type ProfileName } from './index.ts'
import type { Program } from './profile.ts'

/** An image may be a private copy. Then the driver's own name tells, as the plugin's ID or as a flag's value. */
export function detectProfile(pluginId: string, program: Program): ProfileName | undefined {
  const candidates = PROFILE_NAMES.filter((name) => {
    const { detect } = PROFILES[name]
    return detect && detect.fits?.(program, pluginId) !== false
  })
  const names = [pluginId, ...program.args.map((arg) => arg.slice(arg.indexOf('=') + 1))]
  return (
    candidates.find((name) => PROFILES[name].detect?.image.test(program.image)) ??
    candidates.find((name) => names.includes(PROFILES[name].options.provider))
  )
}
