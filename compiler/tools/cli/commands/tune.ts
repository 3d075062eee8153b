import { gpuOf } from "../../../descriptor/gpu.ts";
import { fits, limitsOf, TARGETS } from "../../../descriptor/target.ts";
import { freeSizesIn } from "../../../math/sizes.ts";
import { type Arguments, EXIT } from "../command.ts";
import { deviceFor } from "../device.ts";
import { DESCRIPTOR_EPILOGUE } from "../flags/descriptor-flags.ts";
import { EXECUTION_FLAGS, refuseUnusedArithmetic } from "../flags/execution.ts";
import { positiveFlag, switchFlag, textFlag } from "../flags/flag.ts";
import { loadHookScript, requireJavaScriptHooks } from "../hook-script.ts";
import { checkPlan, verdictLines } from "../verdict.ts";

const DEFAULT_SECONDS = 30;
const DEFAULT_PATH = "fftgen.tuning.json";

export const syntax = {
  flags: {
    seconds: positiveFlag(`How long to search. Default: ${DEFAULT_SECONDS}.`),
    out: textFlag(`The tuning file to add to. Default: the config's, or ${DEFAULT_PATH}.`),
    progress: switchFlag("--no-progress hides the progress bar."),
    ...EXECUTION_FLAGS,
  },
  examples: [
    "--op fft --shape null,1000 --target desktop",
    "--op rfft --shape 1080,1920 --seconds 120 --out src/fft/tuning.json",
  ],
  epilogue: DESCRIPTOR_EPILOGUE,
};

const importHeavy = async () => ({
  ...(await import("../../../api/tune/index.ts")),
  ...(await import("../../../api/plan.ts")),
  ...(await import("../../../program/tuning/tuning.ts")),
  ...(await import("../../../program/explain-text.ts")),
  ...(await import("../transform-from.ts")),
  ...(await import("../../files/text/tuning-file.ts")),
  ...(await import("../progress.ts")),
});

export async function execute(args: Arguments<typeof syntax>): Promise<number> {
  const { tune, plan, withEntry, summarizeRecipe, transformFrom, checkSaving, saveEntry, withCountdown } =
    await importHeavy();
  const seconds = args.seconds ?? DEFAULT_SECONDS;
  const { descriptor, tuningPath } = await transformFrom(args);
  const path = args.out ?? tuningPath ?? DEFAULT_PATH;
  const free = freeSizesIn(args);
  const { target, arithmetic } = args;
  refuseUnusedArithmetic(arithmetic, descriptor.precision);
  using opener = deviceFor(args.target);
  const device = await opener.open();
  const gpu = args.gpu ?? gpuOf(device);
  const script = await loadHookScript(args.hooks, descriptor, device);
  requireJavaScriptHooks(descriptor, script.hooks);

  // A bad tuning file should fail now, and not after the search.
  await checkSaving(path, { descriptor, gpu, limits: limitsOf(target ?? device.limits) });
  using standard = await plan(device, descriptor, { target, gpu, arithmetic });
  const search = tune(standard, { ...free, resources: script.resources, target, gpu, seconds });
  const { entry, candidates } = await (args.progress === false ? search : withCountdown(search, seconds));

  using winner = await plan(device, descriptor, { target, gpu, arithmetic, tuning: withEntry(undefined, entry) });
  const verdict = await checkPlan(winner, { ...free, ...script });
  if (verdict.passed) await saveEntry(path, entry);
  const targets = Object.entries(TARGETS).flatMap(([name, limits]) =>
    fits(winner.variant.limits, limits) ? name : [],
  );
  const { adapter, microseconds, defaultMicroseconds } = entry.measured;
  const text = [
    adapter,
    `searched   ${candidates} ${candidates === 1 ? "pass" : "passes"}`,
    `default    ${defaultMicroseconds.toFixed(1)} us`,
    `tuned      ${microseconds.toFixed(1)} us (${(defaultMicroseconds / microseconds).toFixed(2)}x): ${summarizeRecipe(entry)}`,
    `fits       ${targets.join(", ") || "only this device's limits; to tune for `generate`, add --target"}`,
    ...verdictLines(verdict),
    verdict.passed ? `wrote ${path}` : "Nothing was saved.",
  ];
  console.log(args.json ? JSON.stringify({ ...entry, candidates, targets, verdict }, undefined, 2) : text.join("\n"));
  return verdict.passed ? EXIT.success : EXIT.failure;
}
