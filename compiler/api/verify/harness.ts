/** A plan bound to storage of the check's own, so that nothing of the user's is written. */

import { idsOf, jobOf, rangeOf, setupJobOf } from "../../../runtime/binding/job.ts";
import { type Allocator, createAllocator } from "../../../runtime/device/allocator.ts";
import { bytesOf, guarded, submit, upload } from "../../../runtime/device/gpu.ts";
import { allExtensions } from "../../../runtime/extensions/all.ts";
import { load } from "../../../runtime/load.ts";
import type { FreeSizes, Plan, PlanBase, Recording, Texture } from "../../../runtime/plan.ts";
import { evaluate } from "../../../runtime/size.ts";
import { freeSizesIn } from "../../math/sizes.ts";
import { type AnyPlan, bindConstantPorts, bindPorts, type Placement } from "./ports.ts";
import { bufferStorage, type Handle, planesOf, type Storage, textureSizeOf, textureStorage } from "./storage.ts";
import type { Layouts, Trial } from "./trial.ts";

/** COPY_DST, TEXTURE_BINDING, and for an output STORAGE_BINDING. */
const TEXTURE_USAGE = { input: 2 | 4, constant: 2 | 4, output: 2 | 4 | 8 };

/** A plan with storage to run on, on either device. Everything here is by port id. */
export interface Harness {
  readonly layouts: Layouts;
  readonly storages: Record<string, Storage<unknown>>;
  readonly free: FreeSizes;
  /** In place, the output gets the input's storage. */
  allocate(id: string): Promise<unknown>;
  /**
   * Works from here on with a second plan of the same program, so that the first keeps its constants and its state.
   * The second takes its constants from their storages.
   */
  useOwnPlan(): Promise<void>;
  /** A function that runs the plan once on the storages. */
  runner(): Promise<() => Promise<void>>;
  destroy(): void;
}

/**
 * Each port's layout, and the bytes of its buffer. A check goes by the layouts that are `described`, so that it
 * notices a program whose ports differ.
 */
export function placedLayouts(plan: AnyPlan, placement: Placement, described: Trial["arrays"] = {}) {
  const { offsets } = placement;
  const free = freeSizesIn(placement);
  const layouts: Layouts = {};
  const bytes: Record<string, number> = {};
  // This refuses a free size that is missing or out of range.
  (plan as Plan).sizes(free);
  for (const job of [jobOf<unknown>(plan, free, offsets), setupJobOf<unknown>(plan, offsets)]) {
    for (const { id, port, start, elementBytes, resource } of job.operands) {
      const array = described[id] ?? port;
      const [shape, strides] = [array.shape, array.strides].map((sizes) => sizes.map((size) => evaluate(size, free)));
      const boundOffset = port.texture ? 0 : start / elementBytes - port.offset;
      layouts[id] = { ...array, precision: plan.program.precision, shape, strides, offset: array.offset + boundOffset };
      bytes[id] = rangeOf(job, resource)[1];
    }
  }
  return { layouts, bytes, free };
}

export class VerifyHarness implements Harness {
  readonly layouts: Layouts;
  readonly storages: Record<string, Storage> = {};
  readonly free: FreeSizes;
  readonly #placement: Placement;
  readonly #bytes: Record<string, number>;
  readonly #allocator: Allocator;
  readonly #owned: { destroy(): void }[] = [];
  #plan: PlanBase;

  constructor(plan: PlanBase, placement: Placement, described?: Trial["arrays"]) {
    this.#plan = plan;
    this.#placement = placement;
    this.#allocator = createAllocator(plan.device);
    ({ layouts: this.layouts, bytes: this.#bytes, free: this.free } = placedLayouts(plan, placement, described));
  }

  #storageOf(id: string, handle: Handle): Storage {
    const { device, program } = this.#plan;
    const { texture } = program.ports[id];
    this.storages[id] = texture
      ? textureStorage(device, handle as Texture, this.layouts[id].shape, texture)
      : bufferStorage(device, handle);
    return this.storages[id];
  }

  async allocate(id: string): Promise<Storage> {
    const { device, program } = this.#plan;
    if (program.inPlace && id === "output") return this.#storageOf(id, this.storages.input.handle);
    const { texture, planar, role } = program.ports[id];
    let handle!: Handle;
    await this.#allocator.guard(() => {
      if (texture) {
        handle = device.createTexture({
          size: textureSizeOf(this.layouts[id].shape),
          format: texture.format,
          usage: TEXTURE_USAGE[role],
          textureBindingViewDimension: "2d-array",
        });
        this.#owned.push(handle);
      } else {
        const plane = (): GPUBuffer => this.#allocator.allocate(this.#bytes[id]);
        handle = planar ? { re: plane(), im: plane() } : plane();
      }
    });
    return this.#storageOf(id, handle);
  }

  /** Takes what a user gave for a port that is only read. A number or a host array is first put on the GPU. */
  async adopt(id: string, given: unknown): Promise<void> {
    if (typeof given === "number") {
      const parts = [given];
      return (await this.allocate(id)).fill(this.layouts[id], () => parts.pop() ?? 0);
    }
    const planes: unknown[] = planesOf(given as Handle);
    if (!planes.every(ArrayBuffer.isView)) return void this.#storageOf(id, given as Handle);
    const { device } = this.#plan;
    const buffers = planesOf((await this.allocate(id)).handle);
    await guarded(device, () => {
      for (const [plane, buffer] of buffers.entries())
        upload(device, buffer, bytesOf(planes[plane]).subarray(0, buffer.size), 0);
    });
  }

  get #handles(): Record<string, Handle> {
    return Object.fromEntries(Object.entries(this.storages).map(([id, { handle }]) => [id, handle]));
  }

  async useOwnPlan(): Promise<void> {
    const { device, program, arithmetic } = this.#plan;
    this.#plan = await load(device, program, allExtensions, { arithmetic });
    this.#owned.push(this.#plan);
    if (idsOf(program, "constant").length === 0) return;
    const { encode } = await this.#own(bindConstantPorts(this.#plan, this.#placement.offsets ?? {}, this.#handles));
    await guarded(device, () => submit(device, encode));
  }

  async #own(recording: Recording): Promise<Recording> {
    this.#owned.unshift(recording);
    await recording.ready;
    return recording;
  }

  /** Binds the storages to the plan, or to another one that has the same inputs and outputs. */
  bind(plan = this.#plan): Promise<Recording> {
    return this.#own(bindPorts(plan, this.#placement, this.#handles));
  }

  async runner(): Promise<() => Promise<void>> {
    const { device } = this.#plan;
    const { encode } = await this.bind();
    return () => guarded(device, () => submit(device, encode));
  }

  destroy(): void {
    for (const owned of this.#owned) owned.destroy();
    this.#allocator.free();
  }
}
