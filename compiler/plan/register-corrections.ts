/** What the planner learns from kernels that need more registers than it estimated, and than they can have. */
import { type DeviceModel, marginOf } from "../recipe/device-model.ts";
import type { Pass } from "../recipe/pass.ts";
import type { TileCounts } from "./cost/counts.ts";
import { availableRegisters, neededRegisters } from "./cost/occupancy.ts";
import type { Machine } from "./machine.ts";
import type { UntiledPass } from "./passes/untiled-pass.ts";
import { planPass } from "./tiles/search.ts";
import type { CostedPass } from "./tiles/space.ts";

export class RegisterCorrections {
  readonly #device: DeviceModel;
  /** Factors on the estimates: for each untiled pass by its JSON, and for all. */
  readonly #factors = new Map<string, number>();
  #general = 1;
  readonly #origins = new WeakMap<Pass, { key: string; counts: TileCounts }>();

  constructor(device: DeviceModel) {
    this.#device = device;
  }

  #factorFor(key: string): number {
    return Math.max(this.#general, this.#factors.get(key) ?? 1);
  }

  /** As `planPass`, with corrected estimates. */
  readonly tile = (untiled: UntiledPass, machine: Machine, count = 1): CostedPass[] => {
    const key = JSON.stringify(untiled);
    const factor = this.#factorFor(key);
    const [f32, f64] = [false, true].map((double) => factor * marginOf(this.#device, double));
    const device =
      factor > 1 ? { ...this.#device, registers: { ...this.#device.registers, margin: { f32, f64 } } } : this.#device;
    const tiled = planPass(untiled, { ...machine, device }, count);
    for (const { pass, counts } of tiled) this.#origins.set(pass, { key, counts });
    return tiled;
  };

  /**
   * Takes the registers that the kernel of a tiled pass needs, and says whether they correct anything. A `general`
   * correction holds for all passes, since a pass's rivals tend to fail as it does.
   */
  note(pass: Pass, registers: number, general: boolean): boolean {
    const { key, counts } = this.#origins.get(pass) as { key: string; counts: TileCounts };
    const factor = registers / neededRegisters(counts, this.#device);
    if (registers <= availableRegisters(counts, this.#device) || factor <= this.#factorFor(key)) return false;
    if (general) this.#general = factor;
    else this.#factors.set(key, factor);
    return true;
  }
}
