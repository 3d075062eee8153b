/** One input and one output, on which any candidate for a problem can be timed. */
import { allExtensions } from "../../../runtime/extensions/all.ts";
import { load } from "../../../runtime/load.ts";
import type { BindOptions, Plan } from "../../../runtime/plan.ts";
import type { Dispatch, OwnedBuffer, Program, Variant } from "../../../runtime/program.ts";
import type { Problem } from "../../descriptor/problem.ts";
import { formulaLength } from "../../recipe/formulas.ts";
import { defaultSizes, type TimeOptions } from "../time-plan.ts";
import { type TimingOptions, timeBinding } from "../timing.ts";
import { kernelOf, noise } from "../verify/data.ts";
import { VerifyHarness } from "../verify/harness.ts";
import { type Handle, planesOf } from "../verify/storage.ts";

/** The input is this many random numbers over and over, as drawing them all would take longer than timing. */
const NOISE_BLOCK = 2 ** 18;

/** Twiddles can take longer to compute than a candidate takes to time, and their values do not bear on its time. */
function blank(buffer: OwnedBuffer, double: boolean): OwnedBuffer {
  if (buffer.kind !== "table" && buffer.kind !== "literals") return buffer;
  const length = buffer.formulas.reduce((total, formula) => total + formulaLength(formula), 0);
  const numbers = buffer.kind === "table" || buffer.complex ? 2 * length : length;
  return { kind: "constant", bytes: numbers * (double ? 8 : 4) };
}

/** A program that takes as long as the variant, or as `only` these of its dispatches, but computes nothing of use. */
export function dummyOf(program: Program, variant: Variant, only?: Dispatch[]): Program {
  const buffers = variant.buffers.map((buffer) => blank(buffer, program.precision === "f64"));
  const ports = Object.fromEntries(Object.entries(program.ports).filter(([, { role }]) => role !== "constant"));
  const played = only && { dispatches: only, sequence: [...only.keys()] };
  return { ...program, ports, variants: [{ ...variant, ...played, buffers, setup: [], setupSequence: [] }] };
}

async function fillWithNoise(device: GPUDevice, problem: Problem, handle: Handle): Promise<void> {
  const { precision, input } = problem;
  const layout = { precision, shape: [NOISE_BLOCK], strides: [1], offset: 0, complex: false, planar: false };
  const [block] = (await kernelOf({ ...layout, pairs: input.pairs }, noise(problem, 1))).planes;
  for (const buffer of planesOf(handle))
    for (let offset = 0; offset < buffer.size; offset += block.byteLength)
      device.queue.writeBuffer(buffer, offset, block.buffer, 0, Math.min(block.byteLength, buffer.size - offset));
}

export interface TimingHarness extends Disposable {
  /** Has the driver compile a program's shaders, which the device then keeps for a while. */
  prepare(program: Program): Promise<void>;
  time(program: Program, timing: TimingOptions): Promise<number>;
}

export async function timingHarnessFor(plan: Plan, problem: Problem, given: TimeOptions): Promise<TimingHarness> {
  const { device, program, arithmetic } = plan;
  const options: BindOptions = { ...defaultSizes(plan, given), resources: given.resources };
  const harness = new VerifyHarness(plan, problem, options);
  try {
    if (program.ports.input) options.input = (await harness.allocate("input")).handle;
    if (!program.inPlace) options.output = (await harness.allocate("output")).handle;
    if (options.input && !problem.input.texture) await fillWithNoise(device, problem, options.input as Handle);
  } catch (error) {
    harness.destroy();
    throw error;
  }
  const loaded = (candidate: Program): Promise<Plan> => load(device, candidate, allExtensions, { arithmetic });
  return {
    prepare: async (candidate) => (await loaded(candidate)).destroy(),
    async time(candidate, timing) {
      const fft = await loaded(candidate);
      try {
        return await timeBinding(device, fft.bind(options), timing);
      } finally {
        fft.destroy();
      }
    },
    [Symbol.dispose]: () => harness.destroy(),
  };
}
