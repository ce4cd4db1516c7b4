/** Text that one of the parsers cannot read. The caller decides what status that earns. */
export class InputError extends Error {
  /** Plainer words, where the message has to be Go's. */
  readonly advice: string | undefined

  constructor(message: string, advice?: string) {
    super(message)
    this.advice = advice
  }
}
