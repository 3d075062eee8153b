/** The plans that the one-line functions used last on one device. */

const KEPT_PLANS = 16;
/** A plan keeps memory in proportion to the largest data that it has run, so that is bounded too. */
const KEPT_DATA_BYTES = 2 ** 27;

export interface Kept<Plan> {
  readonly key: string;
  readonly plan: Plan;
  users: number;
  dataBytes: number;
}

export class KeptPlans<Plan> {
  /** The least recently used first. */
  readonly #plans = new Map<string, Kept<Plan>>();
  readonly #destroy: (plan: Plan) => void;
  #latest: Kept<Plan> | undefined;
  #dataBytes = 0;

  constructor(destroy: (plan: Plan) => void) {
    this.#destroy = destroy;
  }

  /** The plan stays until it is released. */
  acquire(key: string, dataBytes: number, create: () => Plan): Kept<Plan> {
    const kept = this.#plans.get(key) ?? { key, plan: create(), users: 0, dataBytes: 0 };
    if (kept !== this.#latest) {
      this.#plans.delete(key);
      this.#plans.set(key, kept);
      this.#latest = kept;
    }
    kept.users++;
    const growth = Math.max(0, dataBytes - kept.dataBytes);
    kept.dataBytes += growth;
    this.#dataBytes += growth;
    return kept;
  }

  /** Destroys idle plans until the rest are within the bounds. The latest always stays. */
  release(released: Kept<Plan>): void {
    released.users--;
    for (const kept of this.#plans.values()) {
      if (this.#plans.size <= KEPT_PLANS && this.#dataBytes <= KEPT_DATA_BYTES) return;
      if (kept.users > 0 || kept === this.#latest) continue;
      this.forget(kept);
      this.#destroy(kept.plan);
    }
  }

  forget(kept: Kept<Plan>): void {
    if (this.#plans.get(kept.key) !== kept) return;
    this.#plans.delete(kept.key);
    this.#dataBytes -= kept.dataBytes;
  }
}
