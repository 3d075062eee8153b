/** The samples that wait to be drawn. A hidden tab draws nothing, so only the newest are kept. */
export class Backlog {
  readonly #samples: Float32Array<ArrayBuffer>;
  readonly #most: number;
  #start = 0;
  #end = 0;

  constructor(most: number) {
    this.#most = most;
    // With twice the room, the samples seldom need to be moved.
    this.#samples = new Float32Array(2 * most);
  }

  get waiting(): Float32Array<ArrayBuffer> {
    return this.#samples.subarray(this.#start, this.#end);
  }

  add(samples: Float32Array): void {
    const newest = samples.subarray(-this.#most);
    if (this.#end + newest.length > this.#samples.length) {
      this.#samples.set(this.waiting);
      [this.#start, this.#end] = [0, this.#end - this.#start];
    }
    this.#samples.set(newest, this.#end);
    this.#end += newest.length;
    this.#start = Math.max(this.#start, this.#end - this.#most);
  }

  drop(count: number): void {
    this.#start += count;
  }
}
