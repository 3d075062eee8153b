/** A time on the clock of `performance.now()`, by which some work must end. */
export class Deadline {
  readonly #end: number;

  constructor(milliseconds: number) {
    this.#end = performance.now() + milliseconds;
  }

  /** In milliseconds. */
  get left(): number {
    return this.#end - performance.now();
  }

  earlier(milliseconds: number): Deadline {
    return new Deadline(this.left - milliseconds);
  }

  /** The work's result, or nothing if it comes too late. Late work goes on, and must clean up after itself. */
  async waitFor<Result>(work: Promise<Result>): Promise<Result | undefined> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const late = new Promise<undefined>((resolve) => {
      // A longer delay would overflow, and fire at once.
      timer = setTimeout(() => resolve(undefined), Math.min(Math.max(this.left, 0), 2 ** 31 - 1));
    });
    try {
      return await Promise.race([work, late]);
    } finally {
      clearTimeout(timer);
    }
  }
}

/** A result, and the milliseconds that it took. */
export async function withDuration<Result>(work: () => Promise<Result>): Promise<[Result, number]> {
  const start = performance.now();
  const result = await work();
  return [result, performance.now() - start];
}
