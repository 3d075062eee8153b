import type { Argv } from "yargs";
import type { ArithmeticName } from "../../../../runtime/program.ts";
import { fits, TARGETS, type TargetName } from "../../../descriptor/target.ts";
import { EXIT } from "../command.ts";
import { deviceFor } from "../device.ts";
import { positive } from "../flags/common.ts";
import { descriptorFrom } from "../flags/descriptor-from.ts";
import { freeSizesFrom, withTrial } from "../flags/execution.ts";
import type { Arguments } from "../flags/schema-flags.ts";
import { companionOf, requireTwins } from "../hook-script.ts";
import { checkPlan, verdictLines } from "../verdict.ts";

const DEFAULT_SECONDS = 30;
const DEFAULT_PATH = "fftgen.tuning.json";

export const define = (yargs: Argv): Argv =>
  withTrial(yargs)
    .options({
      seconds: { type: "number", nargs: 1, describe: `How long to search. Default: ${DEFAULT_SECONDS}.` },
      out: { type: "string", nargs: 1, describe: `The tuning file to add to. Default: ${DEFAULT_PATH}.` },
      progress: { type: "boolean", describe: "--no-progress hides the progress bar." },
    })
    .example("$0 --op fft --shape null,1000 --target desktop", "")
    .example("$0 --op rfft --shape 1080,1920 --seconds 120 --out src/fft/tuning.json", "");

const importHeavy = async () => ({
  ...(await import("../../../api/tune/index.ts")),
  ...(await import("../../../api/plan.ts")),
  ...(await import("../../../program/tuning.ts")),
  ...(await import("../../../plan/choice.ts")),
  ...(await import("../../../descriptor/parse.ts")),
  ...(await import("../../files/tuning-file.ts")),
  ...(await import("../progress.ts")),
});

export async function execute(args: Arguments): Promise<number> {
  const { tune, plan, withEntry, describeChoice, parse, readTuningIfAny, saveEntry, withCountdown } =
    await importHeavy();
  const seconds = positive(args, "seconds") ?? DEFAULT_SECONDS;
  const path = (args.out as string | undefined) ?? DEFAULT_PATH;
  const descriptor = parse(descriptorFrom(args));
  const free = freeSizesFrom(args);
  const arithmetic = args.arithmetic as ArithmeticName | undefined;
  // Whatever would stop the winner from being saved should stop the search from starting.
  await readTuningIfAny(path);
  using opener = deviceFor(args);
  const device = await opener.open();
  const companion = await companionOf(args, device);
  requireTwins(descriptor, companion.hooks);

  const target = args.target as TargetName | undefined;
  const search = tune(device, descriptor, { ...free, resources: companion.resources, target, arithmetic, seconds });
  const { entry, candidates } = await (args.progress === false ? search : withCountdown(search, seconds));

  using winner = await plan(device, descriptor, { target, arithmetic, tuning: withEntry(undefined, entry) });
  const verdict = await checkPlan(winner, { ...free, ...companion });
  if (verdict.passed) await saveEntry(path, entry);
  const targets = Object.entries(TARGETS).flatMap(([name, limits]) =>
    fits(winner.variant.limits, limits) ? name : [],
  );
  const { adapter, microseconds, defaultMicroseconds } = entry.measured;
  const text = [
    adapter,
    `searched   ${candidates} ${candidates === 1 ? "pass" : "passes"}`,
    `default    ${defaultMicroseconds.toFixed(1)} us`,
    `tuned      ${microseconds.toFixed(1)} us (${(defaultMicroseconds / microseconds).toFixed(2)}x): ${describeChoice(entry)}`,
    `fits       ${targets.join(", ") || "only this device's limits; to tune for `generate`, add --target"}`,
    ...verdictLines(verdict),
    verdict.passed ? `wrote ${path}` : "Nothing was saved.",
  ];
  console.log(args.json ? JSON.stringify({ ...entry, candidates, targets, verdict }, undefined, 2) : text.join("\n"));
  return verdict.passed ? EXIT.success : EXIT.failure;
}
