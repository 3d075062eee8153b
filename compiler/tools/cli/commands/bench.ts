import { freeSizesIn } from "../../../math/sizes.ts";
import { type Arguments, EXIT } from "../command.ts";
import { deviceFor, deviceLabel } from "../device.ts";
import { MODULE_OR_DESCRIPTOR } from "../flags/execution.ts";
import { loadHookScript } from "../hook-script.ts";

export const syntax = {
  ...MODULE_OR_DESCRIPTOR,
  examples: ["--op fft --shape null,1024 --batch 16384", "src/fft/spectrum.ts --target portable --json"],
};

const importHeavy = () => Promise.all([import("../../../api/time-plan.ts"), import("../load-plans.ts")]);

export async function execute(args: Arguments<typeof syntax>): Promise<number> {
  const [{ timePlan }, { plansOf }] = await importHeavy();
  using device = deviceFor(args.target);
  for await (using plan of plansOf(args, device.open)) {
    const { resources } = await loadHookScript(args.hooks, plan.program.descriptor, plan.device);
    const timing = await timePlan(plan, { ...freeSizesIn(args), resources });
    const adapter = deviceLabel(plan.device);
    const { microseconds, copyMicroseconds, copies, gigabytesPerSecond, outputShape, dispatches } = timing;
    const text = [
      plan.arithmetic ? `${adapter}; ${plan.arithmetic} arithmetic` : adapter,
      `output     [${outputShape.join(", ")}], in ${dispatches} ${dispatches === 1 ? "dispatch" : "dispatches"}`,
      `time       ${microseconds.toFixed(1)} us (${gigabytesPerSecond.toFixed(1)} GB/s in and out)`,
      `copies     ${copies.toFixed(2)} (a plain copy of as many bytes takes ${copyMicroseconds.toFixed(1)} us)`,
    ];
    console.log(
      args.json ? JSON.stringify({ adapter, arithmetic: plan.arithmetic, ...timing }, undefined, 2) : text.join("\n"),
    );
    break;
  }
  return EXIT.success;
}
