/** Text that one of the parsers cannot read. The caller decides what status that earns. */
export class InputError extends Error {}
