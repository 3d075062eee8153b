/** The private state of a plan on the CPU: its place in an arena, and the buffers that it keeps there. */
import { jobOf, setupJobOf } from "../../binding/job.ts";
import { leastSizes } from "../../checks.ts";
import { bytesOf } from "../../device/gpu.ts";
import { StateError } from "../../errors.ts";
import type { Features } from "../../extension.ts";
import type { CpuVariant, OwnedBuffer, Program } from "../../program.ts";
import { tableData } from "../../tables/evaluate.ts";
import { kernelsIn } from "../module.ts";
import { allocate, allocateIn, type Block, checkAddressable, PADDING, padded, reserveForCalls } from "./arena.ts";
import { callLayoutOf } from "./layout.ts";

const blocksOfDroppedPlans = new FinalizationRegistry<Block["release"]>((release) => release());

/** A table of complex numbers holds all the real parts, and then all the imaginary parts. */
function contentsOf(buffer: Extract<OwnedBuffer, { formulas: unknown }>, features: Partial<Features>, double: boolean) {
  const data = tableData(buffer, features, double ? (values) => values : undefined) as Float32Array;
  if (buffer.kind !== "table") return bytesOf(data);
  const planes = data.slice();
  const length = data.length / 2;
  for (let j = 0; j < length; j++) {
    planes[j] = data[2 * j];
    planes[length + j] = data[2 * j + 1];
  }
  return bytesOf(planes);
}

const fixedBytesOf = (buffer: OwnedBuffer): number =>
  buffer.kind === "constant" || buffer.kind === "state" ? buffer.bytes : 0;

export class CpuContext {
  readonly program: Program;
  readonly variant: CpuVariant;
  /** Of each of the variant's buffers in the plan's block, and then of the block's end. */
  readonly offsets = [PADDING];
  /** Each drops calls that were prepared, as the plan has moved, has been destroyed or has lost its constants. */
  readonly onStale: (() => void)[] = [];
  readonly onDestroy: (() => void)[] = [];
  #home?: Block;

  constructor(program: Program, variant: CpuVariant, features: Partial<Features>) {
    const { offsets } = this;
    const { buffers } = variant;
    this.program = program;
    this.variant = variant;
    const jobs = [jobOf(this, leastSizes(program)), setupJobOf(this)];
    const callBytes = Math.max(...jobs.map((job) => callLayoutOf(variant, job).bytes));
    // A program whose smallest job outgrows the memory is refused before any table is computed.
    checkAddressable(buffers.reduce((sum, buffer) => sum + fixedBytesOf(buffer), callBytes + variant.tableBytes));
    const tables = buffers.map((buffer) =>
      "formulas" in buffer ? contentsOf(buffer, features, program.precision === "f64") : undefined,
    );
    for (const [index, buffer] of buffers.entries()) {
      offsets.push(offsets[index] + padded(tables[index]?.length ?? fixedBytesOf(buffer)));
    }
    this.#move(callBytes);
    for (const [index, table] of tables.entries()) {
      if (table) this.#bytesOf(index).set(table);
      else this.#bytesOf(index).fill(0);
    }
  }

  /** Where the plan lies now. */
  get home(): Block {
    if (this.#home) return this.#home;
    throw new StateError("This plan was destroyed: create another.");
  }

  assertAlive(): void {
    void this.home;
  }

  #bytesOf(index: number): Uint8Array {
    const { arena, start } = this.home;
    return new Uint8Array(arena.buffer, start + this.offsets[index], this.offsets[index + 1] - this.offsets[index]);
  }

  /** Gives the blocks of the `other` sizes, which lie in the same arena. */
  #move(callBytes: number, other: number[] = []): Block[] {
    const [block, ...others] = allocate([this.offsets.at(-1) as number, ...other], callBytes);
    const { arena, start } = block;
    const old = this.#home;
    if (old) {
      // If the host refuses this, the plan stays where it is.
      kernelsIn(this.variant, arena.memory);
      new Uint8Array(arena.buffer, start).set(new Uint8Array(old.arena.buffer, old.start, old.end - old.start));
    }
    this.#leave();
    this.#home = block;
    blocksOfDroppedPlans.register(this, block.release, this);
    return others;
  }

  /** Makes room for calls of this size. The plan may move. */
  reserve(callBytes: number): void {
    if (!reserveForCalls(this.home.arena, callBytes)) this.#move(callBytes);
  }

  /** A block of zeros beside the plan's own. It is never used again, as nothing can take back the views of it. */
  lend(bytes: number, callBytes: number): Block {
    const { arena } = this.home;
    const beside = reserveForCalls(arena, callBytes) && allocateIn(arena, bytes);
    const block = beside || this.#move(callBytes, [bytes])[0];
    new Uint8Array(block.arena.buffer, block.start, bytes).fill(0);
    return block;
  }

  clearState(): void {
    this.assertAlive();
    for (const [index, { kind }] of this.variant.buffers.entries()) if (kind === "state") this.#bytesOf(index).fill(0);
  }

  destroy(): void {
    this.#leave();
    for (const drop of this.onDestroy) drop();
  }

  #leave(): void {
    this.#home?.release();
    blocksOfDroppedPlans.unregister(this);
    this.#home = undefined;
    this.forgetCalls();
  }

  forgetCalls(): void {
    for (const forget of this.onStale) forget();
  }
}
