/** A plan on the CPU with arrays of the check's own. */
import { arrayTypeOf, idsOf, isPipeline, type PortValues } from "../../../runtime/binding/job.ts";
import { loadCpuSync } from "../../../runtime/cpu/load.ts";
import type { CpuConvolutionPlan, CpuPipelinePlan, CpuPlanBase, HostData } from "../../../runtime/cpu/plan.ts";
import { allExtensions } from "../../../runtime/extensions/all.ts";
import type { FreeSizes, HostArray } from "../../../runtime/plan.ts";
import { byName } from "../../../runtime/plans/pipeline/named.ts";
import type { Role } from "../../../runtime/program.ts";
import { span } from "../../math/sizes.ts";
import { type Harness, placedLayouts } from "./harness.ts";
import { elementBytesOf } from "./layout.ts";
import { hostStorage, type Storage } from "./storage.ts";
import type { Layouts, Trial } from "./trial.ts";

export class CpuHarness implements Harness {
  readonly layouts: Layouts;
  readonly storages: Record<string, Storage<unknown>> = {};
  readonly free: FreeSizes;
  readonly #bytes: Record<string, number>;
  readonly #planes: Record<string, ArrayBuffer[]> = {};
  readonly #values: PortValues = {};
  #plan: CpuPlanBase;
  #ownPlan?: CpuPlanBase;

  constructor(plan: CpuPlanBase, free: FreeSizes, described?: Trial["arrays"]) {
    this.#plan = plan;
    ({ layouts: this.layouts, bytes: this.#bytes, free: this.free } = placedLayouts(plan, free, described));
  }

  async allocate(id: string): Promise<void> {
    const { program } = this.#plan;
    const layout = this.layouts[id];
    const isShared = program.inPlace && id === "output";
    const newPlane = (): ArrayBuffer => new ArrayBuffer(this.#bytes[id]);
    this.#planes[id] = isShared ? this.#planes.input : Array.from({ length: layout.planar ? 2 : 1 }, newPlane);
    this.storages[id] = hostStorage(this.#planes[id]);
    const Values = arrayTypeOf(program.precision, layout);
    const bytes = (layout.offset + (span(layout.shape, layout.strides) as number)) * elementBytesOf(layout);
    const [re, im] = this.#planes[id].map((plane) => new Values(plane, 0, bytes / Values.BYTES_PER_ELEMENT));
    this.#values[id] = im ? { re, im } : re;
  }

  #named(role: Role): Record<string, HostData> {
    return byName(this.#plan.program, role, (id) => this.#values[id] as HostData);
  }

  async useOwnPlan(): Promise<void> {
    const { program } = this.#plan;
    this.#plan = this.#ownPlan = loadCpuSync(program, allExtensions);
    if (idsOf(program, "constant").length === 0) return;
    if (isPipeline(program)) (this.#plan as CpuPipelinePlan).setConstantsSync(this.#named("constant"));
    else (this.#plan as CpuConvolutionPlan).setKernelSync(this.#values.kernel as HostArray);
  }

  async runner(): Promise<() => Promise<void>> {
    const plan = this.#plan as CpuPlanBase & { runSync(input: unknown, options: object): unknown };
    const { input, output } = isPipeline(plan.program)
      ? { input: this.#named("input"), output: this.#named("output") }
      : this.#values;
    return async () => void plan.runSync(input, { ...this.free, out: output });
  }

  destroy(): void {
    this.#ownPlan?.destroy();
  }
}
