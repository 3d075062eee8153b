/** NVIDIA's GPUs, as measured on an H100 under Vulkan. */
import type { DeviceModel } from "../../recipe/device-model.ts";
import { NVIDIA_WEIGHTS } from "./nvidia-weights.ts";

/** The register estimates are a fit to the counts in the driver's compiled shaders, good to a tenth. */
const EITHER_PRECISION = { arithmetic: 0.017, factorRead: -0.16, keptWord: 0.44 };

export const NVIDIA: DeviceModel = {
  name: "nvidia",
  multiprocessors: 132,
  clocksPerMicrosecond: 1980,
  simdWidth: 32,
  schedulers: 4,
  mostWarps: 64,
  mostWorkgroups: 32,
  cachedInstructions: 6000,
  smallJobElements: 2 ** 19,
  registers: {
    perLane: 512,
    block: 8,
    most: 255,
    squeeze: 0.87,
    values: { f32: 32, f64: 16 },
    fullWorkgroup: 512,
    estimate: {
      f32: {
        ...EITHER_PRECISION,
        base: 17,
        word: 0.83,
        wordWithoutBarriers: 0.49,
        earlyLoad: 0.38,
        windowWord: 0.38,
        storeInPlace: 0.54,
        store: 0.45,
        spillsAbove: 1.35,
      },
      f64: {
        ...EITHER_PRECISION,
        base: 15,
        word: 1.7,
        wordWithoutBarriers: 1.7,
        earlyLoad: 0.92,
        windowWord: 0.92,
        storeInPlace: 0,
        store: 0,
        // This estimate is too rough to foretell a spill.
        spillsAbove: Number.POSITIVE_INFINITY,
      },
    },
  },
  // The chip has more workgroup memory, but the Vulkan driver does not hand it out.
  workgroupMemory: { bytes: 49152, blockBytes: 256, banks: 32 },
  memory: {
    sectorBytes: 32,
    burstBytes: 64,
    cacheLineBytes: 128,
    cacheBytes: 2 ** 25,
    bytesPerClock: 11.27,
    clocksPerLookup: 1.2,
    openPageBytes: 2 ** 23,
    tilesAcrossChannels: 32,
  },
  weights: NVIDIA_WEIGHTS,
};
