/** How a block reaches a plan on either device, and how its result comes back. */
import type { CpuPlan, Views } from "../../../runtime/cpu/plan.ts";
import { createAllocator } from "../../../runtime/device/allocator.ts";
import { bytesOf, submit, upload } from "../../../runtime/device/gpu.ts";
import { readBuffer } from "../../../runtime/device/read.ts";
import type { Bound, FreeSizes, HostArray, Plan } from "../../../runtime/plan.ts";
import { provideRangeScan } from "../../api/arrays/magnitudes.ts";
import { createRangeScan } from "../../wasm/range-scan.ts";
import type { Floats } from "../files/arrays/stored-array.ts";

export interface Carrier extends Disposable {
  /** Prepares for a block. It may give the array to read the block into, which saves a copy. */
  open(free: FreeSizes): Promise<Floats | undefined>;
  transform(input: HostArray, onMoved: (bytes: number) => void): Promise<void>;
  /** A piece of the result, which may be changed and lasts until the next block. */
  read(start: number, bytes: number): Promise<Uint8Array>;
}

/** Dawn reuses its staging memory only for small writes, which makes them several times as fast. */
const WRITE_BYTES = 2 ** 21;

/** The first block must be the largest. */
function gpuCarrier(plan: Plan): Carrier {
  const { device } = plan;
  const memory = createAllocator(device);
  let buffers!: { input: GPUBuffer; output: GPUBuffer };
  let bound: Bound | undefined;
  return {
    async open(free) {
      const { inputBytes, outputBytes } = plan.sizes(free);
      await memory.guard(() => {
        buffers ??= { input: memory.allocate(inputBytes), output: memory.allocate(outputBytes) };
      });
      bound?.destroy();
      bound = plan.bind({ ...buffers, ...free });
      await bound.ready;
      return undefined;
    },
    async transform(input, onMoved) {
      const bytes = bytesOf(input);
      for (let at = 0; at < bytes.length; at += WRITE_BYTES) {
        const piece = bytes.subarray(at, at + WRITE_BYTES);
        await memory.guard(() => upload(device, buffers.input, piece, at));
        await device.queue.onSubmittedWorkDone();
        onMoved(piece.length);
      }
      await memory.guard(() => submit(device, (bound as Bound).encode));
    },
    read: async (start, bytes) => new Uint8Array(await readBuffer(device, buffers.output, start, bytes)),
    [Symbol.dispose]: () => memory.free(),
  };
}

function cpuCarrier(plan: CpuPlan<HostArray, HostArray>): Carrier {
  let views!: Views<HostArray, HostArray>;
  return {
    async open(free) {
      views = plan.views(free);
      return plan.program.precision === "f16" ? undefined : (views.input as Floats);
    },
    async transform(input, onMoved) {
      if (input.buffer !== views.input.buffer) bytesOf(views.input).set(bytesOf(input));
      views.run();
      onMoved(input.byteLength);
    },
    read: async (start, bytes) => bytesOf(views.output).subarray(start, start + bytes),
    [Symbol.dispose]() {},
  };
}

export function carrierOf(plan: Plan | CpuPlan): Carrier {
  provideRangeScan(createRangeScan);
  return plan.device === "cpu" ? cpuCarrier(plan as CpuPlan<HostArray, HostArray>) : gpuCarrier(plan as Plan);
}
