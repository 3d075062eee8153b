/** What a pipeline's source may ask for. Together these bound the time and the stack that lowering takes. */
export const SOURCE_LIMITS = {
  characters: 2 ** 17,
  /** Of brackets, operators and blocks within each other. */
  nesting: 100,
  /** Of calls within each other. */
  callDepth: 32,
  /** Of expressions and statements being run, through all the calls. */
  evaluationDepth: 500,
  /** Of all the loops together. */
  iterations: 100_000,
  /** Expressions evaluated, and items of lists made or read. */
  steps: 1_000_000,
  /** Nodes of the array graph. */
  operations: 100_000,
  /** Of a Python integer. */
  integerBits: 1024,
  /** Operators in the formula of a size that depends on a null. */
  sizeOperators: 64,
} as const;
