/**
 * What the families share on which nothing has been timed. The weights and the behaviour of memory are a guess: they are
 * the H100's. Their plans rule out spills, which a compiler can show without a GPU.
 */
import type { DeviceModel, RegisterEstimate } from "../../recipe/device-model.ts";
import { NVIDIA } from "./nvidia.ts";

/** A fit to the pressure of frugal kernels, good to about ten registers. */
const SINGLE: RegisterEstimate = {
  base: 14,
  word: 0.88,
  wordWithoutBarriers: 1.1,
  earlyLoad: 1.6,
  windowWord: 0.85,
  storeInPlace: 0,
  store: 0,
  arithmetic: 0,
  factorRead: -0.6,
  keptWord: 0.3,
  spillsAbove: 1,
};

export const UNTIMED: DeviceModel = {
  ...NVIDIA,
  registers: {
    ...NVIDIA.registers,
    squeeze: 1,
    estimate: { f32: SINGLE, f64: { ...SINGLE, base: 6, word: 1.7, earlyLoad: 1.2, windowWord: 1.2 } },
    values: { f32: 16, f64: 8 },
    // From Mesa's compiler for the M1, which keeps closest to the order of the code.
    margin: { f32: 1.15, f64: 1.3 },
  },
};
