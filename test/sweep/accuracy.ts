/** `npm run sweep:accuracy`: the error of f64 at full accuracy beside SciPy's, against a reference of more than 53 bits. */
import { fileURLToPath } from "node:url";
import yargs from "yargs";
import { GPU_NAMES } from "../../compiler/descriptor/gpu.ts";
import { productOf } from "../../compiler/math/number-theory.ts";
import { type AccuracyCase, accuracyOf, SIGNALS } from "../precision/full/accuracy.ts";
import { IS_DENO, openDevice } from "../support/host-device.ts";
import { denoOutput } from "../support/setup/deno.ts";

const settings = yargs(process.argv.slice(2))
  .options({
    arithmetic: { choices: ["native", "limbs", "integer"] as const, describe: "native runs in Deno, on lavapipe" },
    device: { choices: ["gpu", "cpu"], default: "gpu" },
    gpu: { choices: GPU_NAMES, describe: "The family to plan for" },
    case: { array: true, string: true, describe: "In place of the list, such as fft:1000 or rfft:64x48" },
    most: { default: Infinity, describe: "Leave out cases of more elements" },
  })
  .strict()
  .parseSync();

const CASES = {
  fft: [
    ...[8, 60, 256, 289, 729, 961, 1000, 1024, 2401, 4096, 15625, 30030, 65536, 3 ** 12, 10 ** 6, 2 ** 20],
    ...[37, 163, 257, 1009, 1021, 4093, 6 * 1013, 39367, 65537, 100003, 167 * 367, 1000003],
    ...["256x256", "24x30x36"],
  ],
  ifft: [1000, 1021],
  rfft: [1001, 1019, 1024, 2 * 1019, 100003, 2 ** 20, "192x192"],
  irfft: [513],
  dct: [1024, 1021],
  dst: [360],
};

function caseOf(name: string): AccuracyCase {
  const [op, shape] = name.split(":");
  return { op: op as AccuracyCase["op"], shape: shape.split("x").map(Number) };
}

async function sweep(): Promise<void> {
  const { arithmetic, gpu, most } = settings;
  const names = settings.case ?? Object.entries(CASES).flatMap(([op, shapes]) => shapes.map((each) => `${op}:${each}`));
  const device = settings.device === "cpu" ? "cpu" : (await openDevice()).device;
  const print = (...cells: string[]) => console.log(cells.map((cell) => cell.padEnd(16)).join(""));
  console.log("Relative L2 errors in units of 1e-16, with SciPy's in parentheses.");
  print("case", "arithmetic", ...Object.keys(SIGNALS));
  for (const name of names.filter((each) => productOf(caseOf(each).shape) <= most)) {
    const { ours, scipy, bound, ...result } = await accuracyOf(device, caseOf(name), { arithmetic, gpu });
    const cells = ours.map((error, kind) => `${(error * 1e16).toFixed(2)} (${(scipy[kind] * 1e16).toFixed(2)})`);
    const passed = ours.every((error) => error <= bound);
    print(name, result.arithmetic ?? "cpu", ...cells, passed ? "" : `ABOVE ${bound}`);
    if (!passed) process.exitCode = 1;
  }
}

if (settings.arithmetic === "native" && !IS_DENO)
  console.log(await denoOutput("run", fileURLToPath(import.meta.url), undefined, process.argv.slice(2)));
else await sweep();
process.exit();
