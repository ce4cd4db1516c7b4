/** The signals that a node knows. One with a number ends a program that does not handle it, and one with 0 does not. */
export const SIGNALS: ReadonlyMap<string, number> = new Map(
  Object.entries({
    ...{ ABRT: 6, ALRM: 14, BUS: 7, CONT: 0, FPE: 8, HUP: 1, ILL: 4, INT: 2, IO: 29, IOT: 6, KILL: 9, NULL: 0 },
    ...{ PIPE: 13, PROF: 27, QUIT: 3, SEGV: 11, STOP: 0, SYS: 31, TERM: 15, TRAP: 5, TSTP: 0, TTIN: 0, TTOU: 0 },
    ...{ USR1: 10, USR2: 12, WINCH: 0, XCPU: 24, XFSZ: 25 },
  }).map(([name, number]) => [`SIG${name}`, number]),
)
