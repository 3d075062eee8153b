/** One set of inputs and outputs, on which any candidate for a problem can be timed. */
import { allExtensions } from "../../../runtime/extensions/all.ts";
import { load } from "../../../runtime/load.ts";
import type { PlanBase } from "../../../runtime/plan.ts";
import type { Dispatch, OwnedBuffer, Program, Variant } from "../../../runtime/program.ts";
import { formulaLength } from "../../recipe/formulas.ts";
import { noisyHarness, type TimeOptions } from "../time-plan.ts";
import { type TimingOptions, timeBinding } from "../timing.ts";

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

export interface TimingHarness extends Disposable {
  /** Has the driver compile a program's shaders, which the device then keeps for a while. */
  prepare(program: Program): Promise<void>;
  time(program: Program, timing: TimingOptions): Promise<number>;
}

export async function timingHarnessFor(
  plan: PlanBase,
  given: TimeOptions,
  signal?: AbortSignal,
): Promise<TimingHarness> {
  const { device, arithmetic } = plan;
  const harness = await noisyHarness(plan, given);
  const loaded = (candidate: Program): Promise<PlanBase> => {
    signal?.throwIfAborted();
    return load(device, candidate, allExtensions, { arithmetic });
  };
  return {
    prepare: async (candidate) => (await loaded(candidate)).destroy(),
    async time(candidate, timing) {
      const fft = await loaded(candidate);
      try {
        return await timeBinding(device, await harness.bind(fft), timing);
      } finally {
        fft.destroy();
      }
    },
    [Symbol.dispose]: () => harness.destroy(),
  };
}
