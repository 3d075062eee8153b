import type { Argv } from "yargs";
import { adapterName } from "../../../jit/timing.ts";
import type { Verdict } from "../../../jit/verify.ts";
import { EXIT, UsageError } from "../command.ts";
import { deviceFor } from "../device.ts";
import type { Arguments } from "../flags.ts";
import { companionOf } from "../hook-companion.ts";
import { freeSizesFrom, withTrial } from "../trial-flags.ts";

/** The CPU is slow, so of a larger batch it checks only some entries. */
const WHOLE_BYTES = 2 ** 24;
const SAMPLED_ENTRIES = 8;

export const define = (yargs: Argv): Argv =>
  withTrial(yargs)
    .option("seed", { type: "number", nargs: 1, describe: "Of the random input. Default: 1." })
    .example("$0 --op fft --shape 8,8,8,8 --precision f64", "")
    .example("$0 src/fft/spectrum.ts", "");

function lines({ passed, measure, error, tolerance, compared, worst, faults }: Verdict): string[] {
  const kind = measure === "relative" ? "relative L2" : measure;
  const summary = `${passed ? "passed" : "FAILED"}: ${kind} error ${error.toExponential(2)} (tolerance ${tolerance.toExponential(1)}) over ${compared} values`;
  const culprit =
    worst && !passed
      ? [`The worst is at [${worst.at.join(", ")}]: (${worst.actual.join(", ")}), not (${worst.expected.join(", ")}).`]
      : [];
  return [summary, ...[...culprit, ...faults].map((line) => `  ${line}`)];
}

const importHeavy = () => Promise.all([import("../../../jit/verify.ts"), import("../subjects.ts")]);

export async function execute(args: Arguments): Promise<number> {
  const [{ verify }, { plansOf }] = await importHeavy();
  using device = deviceFor(args);
  const free = freeSizesFrom(args);
  const results: (Verdict & { arithmetic?: string })[] = [];
  for await (using plan of plansOf(args, device.open)) {
    const companion = await companionOf(args, plan.device);
    const unmatched = (["load", "product", "store"] as const).find(
      (hook) => plan.program.descriptor[hook] && !companion.hooks[hook],
    );
    if (unmatched)
      throw new UsageError(
        `The CPU cannot run WGSL: give --hooks a script that exports \`${unmatched}\` in JavaScript.`,
      );
    const sample = plan.outputBytes * (free.batch ?? 1) > WHOLE_BYTES ? SAMPLED_ENTRIES : undefined;
    const verdict = await verify(plan, { ...free, ...companion, seed: args.seed as number | undefined, sample });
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
      console.log((results.length > 1 ? `variant ${index + 1} ` : "") + lines(result).join("\n"));
    }
  }
  return passed ? EXIT.success : EXIT.failure;
}
