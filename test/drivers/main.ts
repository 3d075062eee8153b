/** `npm run check:drivers -- --help` */
import { randomInt } from "node:crypto";
import { cross, deviation, max, mean, sum } from "d3-array";
import { markdownTable } from "markdown-table";
import yargs from "yargs";
import type { GpuName } from "../../compiler/descriptor/gpu.ts";
import { TARGET_NAMES } from "../../compiler/descriptor/target.ts";
import { seededRandom } from "../../compiler/reference/random.ts";
import { LISTED, select } from "../bench/cases.ts";
import { randomCases } from "../bench/random-cases.ts";
import { COMPILER_NAMES, COMPILERS, type CompilerName, statisticsOf } from "./compilers.ts";
import { surveyOf } from "./survey.ts";
import { canUnpack } from "./unstable.ts";

/** Mali has too few registers for every plan, so it may keep this share of the spills that NVIDIA's plans have there. */
const SHARE_ON_MALI = 0.1;

const list = (describe: string) => ({ type: "string", array: true, describe }) as const;
const flags = yargs(process.argv.slice(2))
  .scriptName("npm run check:drivers --")
  .usage("Compiles plans for GPUs that are not here, and prints their registers and spills. Nothing is run or timed.")
  .options({
    compilers: { array: true, choices: COMPILER_NAMES, default: COMPILER_NAMES },
    plans: {
      array: true,
      choices: ["own", "generic", "nvidia"],
      default: ["own", "generic", "nvidia"],
      describe: "Whose plans each compiler gets",
    },
    target: { choices: TARGET_NAMES, default: "desktop" as const },
    zeroing: {
      choices: ["parallel", "serial"] as const,
      default: "parallel" as const,
      describe: "The hosts to plan for",
    },
    group: list("Only these groups, such as smooth or prime"),
    name: list('Only these cases, such as "fft 1024"'),
    descriptor: list("Compile this descriptor, given as JSON"),
    count: { default: 100, describe: "How many random shapes to add to the benchmark's cases" },
    seed: { type: "number", describe: "Of the random shapes. Default: a fresh one" },
  })
  .version(false)
  .strict()
  .parseSync();

if (!canUnpack()) throw new Error("The compilers come from Debian's packages, which takes Debian on x86-64.");

const seed = flags.seed ?? randomInt(2 ** 31);
const cases = select([...LISTED, ...randomCases(flags.count, seededRandom(seed))], flags);
const columns = cross(flags.compilers, flags.plans, (compiler: CompilerName, plans) => ({
  compiler,
  gpu: (plans === "own" ? COMPILERS[compiler].gpu : plans) as GpuName,
}));
const families = [...new Set<GpuName>(["nvidia", "generic", ...columns.map(({ gpu }) => gpu)])];

const rows = cases.map(({ name, descriptor }, place) => {
  console.error(`${place + 1}/${cases.length} ${name}`);
  const surveys = Object.fromEntries(families.map((gpu) => [gpu, surveyOf(descriptor, gpu, flags)]));
  const cells = columns.map(({ compiler, gpu }) =>
    statisticsOf(compiler, surveys[gpu].shaders).map((each, shader) => ({
      ...each,
      pressure: surveys[gpu].pressures[shader],
    })),
  );
  return { name, cells, slowdown: surveys.generic.microsecondsOnH100 / surveys.nvidia.microsecondsOnH100 };
});

const totals = columns.map((column, place) => {
  const shaders = rows.flatMap(({ cells }) => cells[place]);
  return { ...column, shaders, spills: sum(shaders, ({ spills }) => spills) };
});

const byCase = rows.map(({ name, cells, slowdown }) => [
  name,
  ...cells.map((shaders) => `${max(shaders, (each) => each.registers)}, ${sum(shaders, (each) => each.spills)}`),
  slowdown.toFixed(2),
]);
const titles = columns.map(({ compiler, gpu }) => `${compiler} ${gpu}`);
console.log(
  "The most registers in a plan's shaders, and their spills. Last, the predicted time of generic over nvidia.\n",
);
console.log(markdownTable([["Case", ...titles, "On an H100"], ...byCase]));

const byCompiler = totals.map(({ compiler, gpu, shaders, spills }) => {
  const ratios = shaders.filter((each) => each.spills === 0).map((each) => each.registers / each.pressure);
  return [
    COMPILERS[compiler].title,
    `\`${gpu}\``,
    `${shaders.filter((each) => each.spills > 0).length} of ${shaders.length}`,
    `${spills}`,
    `${mean(ratios)?.toFixed(2)} ± ${(deviation(ratios) ?? 0).toFixed(2)}`,
    `${(mean(shaders, (each) => each.codeBytes) / 1024).toFixed(1)}, ${(max(shaders, (each) => each.codeBytes) / 1024).toFixed(0)}`,
  ];
});
const headings = [
  "Compiler",
  "Plans",
  "Shaders that spill",
  "Spills",
  "Registers over pressure",
  "Code, KiB: mean, most",
];
console.log(`\n${cases.length} cases for the ${flags.target} target, with seed ${seed}.\n`);
console.log(markdownTable([headings, ...byCompiler]));
const slowdown = Math.exp(mean(rows, (row) => Math.log(row.slowdown)));
console.log(
  `\nThe cost model predicts that generic takes ${slowdown.toFixed(3)} times as long as nvidia on an H100, as a geometric mean, and ${max(rows, (row) => row.slowdown).toFixed(2)} at worst.`,
);

/** On Mali, nothing is judged without NVIDIA's plans to compare with. */
function allowedSpills(compiler: CompilerName): number {
  if (compiler !== "g610") return 0;
  return (
    SHARE_ON_MALI * (totals.find((each) => each.compiler === compiler && each.gpu === "nvidia")?.spills ?? Infinity)
  );
}

for (const { compiler, gpu, spills } of totals) {
  if (gpu === "nvidia" || spills <= allowedSpills(compiler)) continue;
  console.error(`FAILED: the ${gpu} plans have ${spills} spills on ${COMPILERS[compiler].title}.`);
  process.exitCode = 1;
}
