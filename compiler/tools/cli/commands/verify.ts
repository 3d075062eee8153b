import type { Argv } from "yargs";
import { adapterName } from "../../../api/timing.ts";
import type { Verdict } from "../../../api/verify/index.ts";
import { EXIT } from "../command.ts";
import { deviceFor } from "../device.ts";
import { freeSizesFrom, withSubject } from "../flags/execution.ts";
import type { Arguments } from "../flags/schema-flags.ts";
import { companionOf, requireTwins } from "../hook-script.ts";
import { checkPlan, verdictLines } from "../verdict.ts";

export const define = (yargs: Argv): Argv =>
  withSubject(yargs)
    .option("seed", { type: "number", nargs: 1, describe: "Of the random input. Default: 1." })
    .example("$0 --op fft --shape 8,8,8,8 --precision f64", "")
    .example("$0 src/fft/spectrum.ts", "");

const importHeavy = () => import("../load-plans.ts");

export async function execute(args: Arguments): Promise<number> {
  const { plansOf } = await importHeavy();
  using device = deviceFor(args);
  const free = freeSizesFrom(args);
  const results: (Verdict & { arithmetic?: string })[] = [];
  for await (using plan of plansOf(args, device.open)) {
    const companion = await companionOf(args, plan.device);
    requireTwins(plan.program.descriptor, companion.hooks);
    const verdict = await checkPlan(plan, { ...free, ...companion, seed: args.seed as number | undefined });
    results.push({ ...verdict, arithmetic: plan.arithmetic });
  }
  const passed = results.every((result) => result.passed);
  const adapter = adapterName(await device.open());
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
