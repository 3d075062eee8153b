/** What a descriptor may ask for. Anything larger is refused before any planning. */
export const LIMITS = {
  rank: 32,
  /** Of a transformed axis, or of either operand's convolved axis. */
  length: 2 ** 28,
  /** Shaders index one entry of a batch with 32 bits; a complex value is two scalars. */
  entryScalars: 2 ** 31 - 1,
  entries: 2 ** 31 - 1,
  /** Of a size, a stride or an offset. */
  integer: 2 ** 31 - 1,
  /** Of a whole array of fixed shape. */
  elements: 2 ** 40,
  /** Of an STFT's frame, and of a window that is spelled out. */
  window: 2 ** 20,
  filterbankWeights: 2 ** 22,
  /** Of a window's or a filterbank's values, whose squares must fit an f32. */
  magnitude: 1e15,
  /** Of a pipeline's arrays that depend on no input: their elements together, and those of any step toward one. */
  tableElements: 2 ** 26,
  /** The operations that make all those arrays, and the elements that these operations compute. */
  tableSteps: 2 ** 19,
  tableWork: 2 ** 31,
  /** A pipeline's inputs, and likewise its outputs. */
  namedArrays: 64,
  nameCharacters: 64,
  hookCharacters: 2 ** 17,
} as const;
