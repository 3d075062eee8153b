/** A message about a place in the user's file, which the message also names. */
export class PlacedError extends Error {
  readonly loc: { file: string; line: number; column: number };

  /** Lines and columns count from 1 here, but bundlers count the columns of `loc` from 0. */
  constructor(file: string, { line, column }: { line: number; column: number }, message: string) {
    super(`${file}:${line}:${column}: ${message}`);
    this.loc = { file, line, column: column - 1 };
  }
}
