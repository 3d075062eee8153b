/** Writes a recipe's shaders, and numbers the buffers that they share. */

import { ALIGNMENT, roundUp } from "../../runtime/device/gpu.ts";
import { LimitError } from "../../runtime/errors.ts";
import type { Binding, Dispatch, Limits, OwnedBuffer, Resource, Variant } from "../../runtime/program.ts";
import { TARGETS } from "../descriptor/target.ts";
import { workgroupBytesOf } from "../ir/counts.ts";
import { type GeneratedPass, generatePass } from "../kernel/generate.ts";
import type { KernelSettings } from "../kernel/settings.ts";
import { type Computation, ringOf, ringStepOf } from "../pipeline/computation.ts";
import { exchangeCapacity } from "../plan/machine.ts";
import { partBytesOf, partsFor, reachOf } from "../plan/passes/storage/reach.ts";
import type { Recipe } from "../plan/recipe.ts";
import { describeSize } from "../recipe/describe.ts";
import type { Pass } from "../recipe/pass.ts";
import { axisName } from "../recipe/shape.ts";
import { link } from "../wgsl/link.ts";
import { printShader } from "../wgsl/printer/module.ts";
import type { SupportCode } from "./support.ts";

/** Enough for the GPU to stay busy on one chunk, and little beside the data that it serves. */
const SCRATCH_LIMIT = 2 ** 28;

function ringSettingsOf(computation: Computation, { sequence }: Recipe, place: number): KernelSettings["ring"] {
  const ring = ringOf(computation);
  const pass = place === sequence[0] ? "first" : place === sequence.at(-1) ? "last" : "middle";
  return ring && { capacity: ring.capacity, step: ringStepOf(ring), pass };
}

function header(
  { op, precision }: Computation,
  { algorithms }: Recipe,
  { linesPerTile, threadsPerLine }: Pass,
  label: string,
): string {
  const job = op ? `${op.descriptor.op} of ${op.input.shape.map(describeSize).join(" x ")}` : "A pipeline";
  return `// ${job} in ${precision}, by ${algorithms.join("; ") || (op ? "copying" : "arithmetic alone")}.
// ${label}: each workgroup takes ${linesPerTile} of the lines, with ${threadsPerLine} of its invocations on each.`;
}

export interface WrittenVariant {
  variant: Variant;
  /** For each of the variant's dispatches. */
  generated: GeneratedPass[];
}

export function writeVariant(
  computation: Computation,
  recipe: Recipe,
  limits: Limits,
  { library, hooks }: SupportCode,
): WrittenVariant {
  const double = computation.precision === "f64";
  const partBytes = partBytesOf(limits);
  const { entries } = computation;
  // In the order of their names, since a formatter may reorder the keys of a stored recipe.
  const owned = new Map(Object.entries(recipe.buffers).sort(([a], [b]) => (a < b ? -1 : 1)));
  const placeOf = (name: string): number => [...owned.keys()].indexOf(name);
  const needs: Limits = { ...TARGETS.compat };
  const need = (limit: keyof Limits, value: number): void => {
    needs[limit] = Math.max(needs[limit], value);
  };
  const numberOf = (table: OwnedBuffer): number => {
    // A table goes by its contents, so that passes share it.
    const key = JSON.stringify(table);
    owned.set(key, table);
    return placeOf(key);
  };

  const write = (passes: Pass[], place: number): { generated: GeneratedPass; dispatch: Dispatch } => {
    const pass = passes[place];
    const setup = passes === recipe.setup.passes;
    const label = `${setup ? "Set-up pass" : "Pass"} ${place + 1} of ${passes.length}`;
    const reach = reachOf(computation, recipe.buffers, setup);
    const settings: KernelSettings = {
      device: recipe.device,
      double,
      exchangeCapacity: exchangeCapacity(limits, double, pass.linesPerTile),
      entryAxes: setup ? [] : entries.shape.map((size, axis) => ({ name: axisName(axis), size })),
      partsOf: (buffer) => partsFor(reach[buffer], partBytes),
      partBytes,
      inPlace: computation.inPlace,
      ring: setup ? undefined : ringSettingsOf(computation, recipe, place),
    };
    const generate = (): GeneratedPass =>
      generatePass(pass, settings, (setup ? recipe.setup : recipe).sequence.indexOf(place) % 2 === 1);
    // A table's length is known only afterwards. In the rare case that one outgrows a binding, generate the pass again.
    let generated = generate();
    const { table, indices } = generated;
    Object.assign(reach, { table: table.length * (double ? 16 : 8), indices: indices.length * 4 });
    if (Math.max(reach.table, reach.indices) > partBytes) generated = generate();
    const { kernel } = generated;

    const resourceOf = (buffer: string): Resource => {
      if (buffer === "table") return numberOf({ kind: "table", formulas: table.formulas });
      if (buffer === "indices") return numberOf({ kind: "indexTable", formulas: indices.formulas });
      return owned.has(buffer) ? placeOf(buffer) : (buffer as Resource);
    };
    const bindings = generated.bindings.map(
      ({ buffer, ...rest }): Binding => ({ resource: resourceOf(buffer), ...rest }),
    );
    const { code: hookCode = "", needs: hookNeeds = [] } = hooks?.codeFor(kernel.hooks) ?? {};
    const textures = kernel.bindings.filter(({ space }) => space === "texture").length;
    need("maxStorageBuffersPerShaderStage", bindings.length - textures + (hookCode ? (hooks?.storageBuffers ?? 0) : 0));
    need("maxComputeWorkgroupStorageSize", workgroupBytesOf(kernel) + (hooks?.workgroupBytes ?? 0));
    need("maxComputeInvocationsPerWorkgroup", kernel.invocations);
    need("maxComputeWorkgroupSizeX", kernel.invocations);
    for (const { buffer } of generated.bindings)
      need("maxStorageBufferBindingSize", Math.min(reach[buffer] ?? 0, partBytes));
    const shader = printShader(kernel);
    const templates = link([...shader.templateNames, ...hookNeeds], library);
    const code = `${header(computation, recipe, pass, label)}\n${templates}\n${hookCode}${shader.code}`;
    return {
      generated,
      dispatch: {
        label,
        code,
        uniforms: generated.uniforms,
        bindings,
        hooks: hookCode !== "",
        workgroups: generated.workgroups,
      },
    };
  };

  const [main, setup] = [recipe.passes, recipe.setup.passes].map((passes) =>
    passes.map((_, place) => write(passes, place)),
  );
  if (needs.maxStorageBuffersPerShaderStage > limits.maxStorageBuffersPerShaderStage)
    throw new LimitError(
      `One pass needs ${needs.maxStorageBuffersPerShaderStage} storage bindings of up to ${partBytes} bytes, and the target has ${limits.maxStorageBuffersPerShaderStage}. Use a smaller transform, fewer buffers in hooks, or a device with higher limits.`,
    );
  return {
    generated: main.map(({ generated }) => generated),
    variant: {
      limits: needs,
      buffers: [...owned.values()],
      partBytes: Math.min(partBytes, roundUp(needs.maxStorageBufferBindingSize, ALIGNMENT)),
      // A pipeline has many arrays in scratch and many dispatches in each chunk, so small chunks would slow it by a third.
      scratchLimit: computation.op ? SCRATCH_LIMIT : Math.max(SCRATCH_LIMIT, partBytes),
      dispatches: main.map(({ dispatch }) => dispatch),
      sequence: recipe.sequence,
      setup: setup.map(({ dispatch }) => dispatch),
      setupSequence: recipe.setup.sequence,
    },
  };
}
