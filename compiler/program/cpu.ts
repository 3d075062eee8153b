/** Plans a computation for the CPU, and writes its kernels as WebAssembly. */

import { bytesToHex } from "@noble/hashes/utils.js";
import { LimitError, UnsupportedError } from "../../runtime/errors.ts";
import type { CpuVariant, Program } from "../../runtime/program.ts";
import { HOOK_NAMES } from "../descriptor/problem.ts";
import { REDUCTIONS } from "../kernel/all-reductions.ts";
import { gcd } from "../math/number-theory.ts";
import { sizeForCost, volume } from "../math/sizes.ts";
import type { Computation } from "../pipeline/computation.ts";
import { cpuRulesFor } from "../plan/cpu/rules.ts";
import { planCpuPass } from "../plan/cpu/tiles.ts";
import { CPU, CPU_LIMITS } from "../plan/devices/cpu.ts";
import { Planner, type PlannerOptions } from "../plan/planner.ts";
import type { Recipe } from "../plan/recipe.ts";
import { tableBytesOf } from "../recipe/formulas.ts";
import type { Pass } from "../recipe/pass.ts";
import { printWasm } from "../wasm/module.ts";
import { assemble } from "./assemble.ts";
import { generateKernels, type RecipeKernels } from "./kernels.ts";

/** The second-level cache also holds the tables, the work memory, and the user's side of each copy. */
const CHUNK_BYTES = 2 ** 18;
const MANY_TILES = 8;

function checkRunsOnCpu({ op, arrays }: Computation): void {
  const hook = HOOK_NAMES.find((name) => op?.hooks[name]);
  if (hook) {
    throw new UnsupportedError(
      `The ${hook} hook is WGSL, which the CPU cannot run. Write the job as a pipeline (op: "pipeline"), which runs on both.`,
    );
  }
  const texture = Object.values(arrays).find((array) => array.texture);
  if (texture) {
    throw new UnsupportedError(
      `${texture.name} is a texture, and the CPU has none. Pass its pixels as a typed array: a pipeline (op: "pipeline") can take an image's channels apart.`,
    );
  }
}

export function cpuPlannerOf(computation: Computation, options?: PlannerOptions): Planner {
  checkRunsOnCpu(computation);
  const cpu = cpuRulesFor(sizeForCost(volume(computation.entries.shape)));
  return new Planner(computation, CPU_LIMITS, { device: CPU, tiler: planCpuPass, cpu, ...options });
}

export const cpuRecipeOf = (computation: Computation): Recipe => cpuPlannerOf(computation).best();

export const cpuKernelsOf = (computation: Computation, recipe: Recipe): RecipeKernels =>
  generateKernels(computation, recipe, CPU_LIMITS, { reductions: REDUCTIONS });

/** The fewest entries whose lines fill whole tiles. With many tiles to an entry, a last one that is not full costs little. */
function entriesPerTile({ lineDims, linesPerTile }: Pass): number {
  const lines = sizeForCost(volume(lineDims.map(({ size }) => size)), 1);
  return lines >= MANY_TILES * linesPerTile ? 1 : linesPerTile / gcd(linesPerTile, lines);
}

export function writeCpuVariant(computation: Computation, recipe = cpuRecipeOf(computation)): CpuVariant {
  const { main, setup, buffers } = cpuKernelsOf(computation, recipe);
  const all = [...main, ...setup];
  if (all.some(({ call }) => call.bindings.some(({ part }) => part !== undefined))) {
    throw new LimitError(
      "On the CPU, no array of one transform may pass 2 GiB, half of WebAssembly's memory: use a smaller one, or a GPU.",
    );
  }
  const { bytes, workBytes } = printWasm(all.map(({ generated }) => generated.kernel));
  return {
    buffers,
    dispatches: main.map(({ call }) => call),
    sequence: recipe.sequence,
    setup: setup.map(({ call }) => call),
    setupSequence: recipe.setup.sequence,
    workBytes,
    tableBytes: buffers.reduce((sum, buffer) => sum + tableBytesOf(buffer, computation.precision === "f64"), 0),
    chunkBytes: CHUNK_BYTES,
    chunkStep: Math.max(...recipe.passes.map(entriesPerTile)),
    module: bytesToHex(bytes),
  };
}

/** A program for the CPU alone. */
export const writeCpuProgram = (computation: Computation): Program => ({
  ...assemble(computation, [], {}),
  cpu: writeCpuVariant(computation),
});
