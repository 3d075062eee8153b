/** A plan bound to storage of the check's own, so that nothing of the user's is written. */

import { kindOf } from "../../../runtime/checks.ts";
import { type Allocator, createAllocator } from "../../../runtime/device/allocator.ts";
import { BindingError } from "../../../runtime/errors.ts";
import { allExtensions } from "../../../runtime/extensions/all.ts";
import { load } from "../../../runtime/load.ts";
import type { BindOptions, Bound, ConvolutionPlan, Plan, Sizes, Texture } from "../../../runtime/plan.ts";
import { evaluate } from "../../../runtime/size.ts";
import type { Problem, UserArray } from "../../descriptor/problem.ts";
import { kernelArray } from "./data.ts";
import { type ArrayLayout, elementBytesOf, type Snapshot } from "./layout.ts";
import { bufferStorage, type Handle, type Storage, textureSizeOf, textureStorage } from "./storage.ts";

/** COPY_DST, TEXTURE_BINDING, and for an output STORAGE_BINDING. */
const TEXTURE_USAGE = { input: 2 | 4, output: 2 | 4 | 8 };

type PortName = "input" | "output";

export function checkPlan(caller: string, plan: Plan): void {
  if (!plan?.program || !plan.bind) {
    throw new BindingError(`${caller} was given ${kindOf(plan)}: pass the awaited result of plan() or create().`);
  }
}

export class VerifyHarness {
  readonly layouts: Record<PortName, ArrayLayout>;
  readonly #problem: Problem;
  readonly #options: BindOptions;
  readonly #sizes: Sizes;
  readonly #allocator: Allocator;
  readonly #owned: { destroy(): void }[] = [];
  #plan: Plan;

  constructor(plan: Plan, problem: Problem, options: BindOptions) {
    this.#plan = plan;
    this.#problem = problem;
    this.#options = options;
    this.#allocator = createAllocator(plan.device);
    // This refuses a free size that is missing or out of range.
    this.#sizes = plan.sizes({ batch: options.batch, length: options.length });
    const { inputOffset = 0, outputOffset = 0 } = options;
    const [input, output] = [this.#layoutOf(problem.input, inputOffset), this.#layoutOf(problem.output, outputOffset)];
    if (problem.inPlace) output.offset += (inputOffset * elementBytesOf(input)) / elementBytesOf(output);
    this.layouts = { input, output };
  }

  #layoutOf({ shape, strides, offset, ...rest }: UserArray, extraOffset: number): ArrayLayout {
    const known = (size: UserArray["shape"][number]): number => evaluate(size, this.#options);
    const { precision } = this.#problem;
    return { ...rest, precision, shape: shape.map(known), strides: strides.map(known), offset: offset + extraOffset };
  }

  storageOf(side: PortName, handle: Handle): Storage {
    const { device } = this.#plan;
    const { texture } = this.#problem[side];
    if (texture) return textureStorage(device, handle as Texture, this.layouts[side].shape, texture);
    return bufferStorage(device, handle);
  }

  async allocate(side: PortName): Promise<Storage> {
    const { device } = this.#plan;
    const { texture, planar } = this.#problem[side];
    const extra = (this.#problem.inPlace ? (["input", "output"] as const) : [side]).map(
      (each) => (this.layouts[each].offset - this.#problem[each].offset) * elementBytesOf(this.layouts[each]),
    );
    const bytes = this.#sizes[`${side}Bytes`] + Math.max(...extra);
    let handle!: Handle;
    await this.#allocator.guard(() => {
      if (texture) {
        const size = textureSizeOf(this.layouts[side].shape);
        handle = device.createTexture({
          size,
          format: texture.format,
          usage: TEXTURE_USAGE[side],
          textureBindingViewDimension: "2d-array",
        });
        this.#owned.push(handle);
      } else {
        const plane = (): GPUBuffer => this.#allocator.allocate(bytes);
        handle = planar ? { re: plane(), im: plane() } : plane();
      }
    });
    return this.storageOf(side, handle);
  }

  /** Works from here on with a second plan of the same program, so that the first keeps its kernel and its history. */
  async useKernel(kernel: Snapshot): Promise<void> {
    const { device, program, arithmetic } = this.#plan;
    const second = await load<ConvolutionPlan>(device, program, allExtensions, { arithmetic });
    this.#owned.push(second);
    await second.setKernel(kernelArray(program, kernel));
    this.#plan = second;
  }

  /** In place, `output` is left out or is the input. */
  async bind(input: Storage | undefined, output: Storage | undefined): Promise<Bound> {
    const ports = { input: input?.handle, output: output === input ? undefined : output?.handle };
    const bound = this.#plan.bind({ ...this.#options, ...ports });
    this.#owned.unshift(bound);
    await bound.ready;
    return bound;
  }

  destroy(): void {
    for (const owned of this.#owned) owned.destroy();
    this.#allocator.free();
  }
}
