import type { Verdict } from "../../../api/verify/index.ts";
import { freeSizesIn } from "../../../math/sizes.ts";
import { type Arguments, EXIT } from "../command.ts";
import { deviceFor, deviceLabel } from "../device.ts";
import { MODULE_OR_DESCRIPTOR } from "../flags/execution.ts";
import { integerFlag } from "../flags/flag.ts";
import { loadHookScript, requireJavaScriptHooks } from "../hook-script.ts";
import { checkPlan, verdictLines } from "../verdict.ts";

export const syntax = {
  ...MODULE_OR_DESCRIPTOR,
  flags: { seed: integerFlag("The seed of the random input. Default: 1.", 0), ...MODULE_OR_DESCRIPTOR.flags },
  examples: ["--op fft --shape 8,8,8,8 --precision f64", "src/fft/spectrum.ts"],
};

const importHeavy = () => import("../load-plans.ts");

export async function execute(args: Arguments<typeof syntax>): Promise<number> {
  const { plansOf } = await importHeavy();
  using device = deviceFor(args.target);
  const free = freeSizesIn(args);
  const results: (Verdict & { arithmetic?: string })[] = [];
  let adapter = "";
  for await (using plan of plansOf(args, device.open)) {
    adapter = deviceLabel(plan.device);
    const script = await loadHookScript(args.hooks, plan.program.descriptor, plan.device);
    requireJavaScriptHooks(plan.program.descriptor, script.hooks);
    const verdict = await checkPlan(plan, { ...free, ...script, seed: args.seed });
    results.push({ ...verdict, arithmetic: plan.arithmetic });
  }
  const passed = results.every((result) => result.passed);
  if (args.json) {
    const worst = results.find((result) => !result.passed) ?? results.reduce((a, b) => (b.error > a.error ? b : a));
    console.log(JSON.stringify({ ...worst, adapter, variants: results }, undefined, 2));
  } else {
    console.log(results[0].arithmetic ? `${adapter}; ${results[0].arithmetic} arithmetic` : adapter);
    for (const [index, result] of results.entries()) {
      console.log((results.length > 1 ? `variant ${index + 1} ` : "") + verdictLines(result).join("\n"));
    }
  }
  return passed ? EXIT.success : EXIT.failure;
}
