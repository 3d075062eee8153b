/** Writes a recipe's shaders, and numbers the buffers that they share. */

import { ALIGNMENT, roundUp } from "../../runtime/device/gpu.ts";
import { LimitError } from "../../runtime/errors.ts";
import type { Binding, Dispatch, Limits, OwnedBuffer, Resource, Size, Variant } from "../../runtime/program.ts";
import type { Problem } from "../descriptor/problem.ts";
import { TARGETS } from "../descriptor/target.ts";
import { workgroupBytesOf } from "../ir/counts.ts";
import { type GeneratedPass, generatePass } from "../kernel/generate.ts";
import type { KernelSettings } from "../kernel/settings.ts";
import { greatest, knownSize, span, times, volume } from "../math/sizes.ts";
import { exchangeCapacity } from "../plan/machine.ts";
import { workingFormat } from "../plan/passes/boundary.ts";
import type { Recipe } from "../plan/recipe.ts";
import { describeSize } from "../recipe/describe.ts";
import { ENTRY, type Memory, type Pass } from "../recipe/steps.ts";
import { elementBytes } from "../recipe/strides.ts";
import type { Hooks } from "../wgsl/hooks/hooks.ts";
import { link } from "../wgsl/link.ts";
import { printShader } from "../wgsl/printer/module.ts";

/** Enough for the GPU to stay busy on one chunk, and little beside the data that it serves. */
const SCRATCH_LIMIT = 2 ** 28;

/** The bytes of one entry, or of all where there are no entries. */
function bytesOf(memory: Memory): Size {
  const entry = memory.dims.find(({ name }) => name === ENTRY);
  const extent =
    entry?.stride ??
    span(
      memory.dims.map(({ size }) => size),
      memory.dims.map(({ stride }) => stride),
    );
  return times(extent, elementBytes(memory));
}

const memoriesOf = (passes: Pass[], buffer: string): Memory[] =>
  passes.flatMap(({ source, sink }) => [source, sink]).filter((memory) => memory.buffer === buffer);

const largestOf = (passes: Pass[], buffer: string): Size => memoriesOf(passes, buffer).map(bytesOf).reduce(greatest, 0);

/** The buffers that the plan owns, by name; tables come later. */
function ownedBuffers({ boundary, passes: main, setup: first }: Recipe): Map<string, OwnedBuffer> {
  const owned = new Map<string, OwnedBuffer>();
  for (const name of ["scratch0", "scratch1"])
    if (memoriesOf([...main, ...first], name).length > 0)
      owned.set(name, {
        kind: "scratch",
        entryBytes: largestOf(main, name),
        ...(first.length > 0 && { setupBytes: knownSize(largestOf(first, name)) }),
      });
  if (first.length > 0) owned.set("spectrum", { kind: "constant", bytes: knownSize(largestOf(first, "spectrum")) });
  const stateBytes = knownSize(largestOf(main, "state"));
  if (stateBytes > 0)
    owned.set("state", {
      kind: "state",
      bytes: stateBytes * knownSize(volume(boundary.entryAxes.map(({ size }) => size))),
    });
  return owned;
}

/** The most bytes that one binding of each buffer must reach. Sizes that come from `bind` are checked there. */
function reachOf(
  problem: Problem,
  recipe: Recipe,
  owned: Map<string, OwnedBuffer>,
  setup: boolean,
): Record<string, number> {
  const known = (size: Size): number => (typeof size === "number" ? size : 0);
  const { boundary } = recipe;
  const [input, output] = (["input", "output"] as const).map((side) => {
    const { entrySpan, offset } = boundary.ports[side];
    return (known(entrySpan) + (problem.inPlace ? offset : 0)) * elementBytes(boundary[side]) + ALIGNMENT;
  });
  const shared = problem.inPlace ? Math.max(input, output) : input;
  const reach: Record<string, number> = {
    input: shared,
    inputIm: shared,
    output,
    outputIm: output,
    kernel: known(largestOf(recipe.setup, "kernel")),
  };
  for (const [name, buffer] of owned)
    reach[name] =
      buffer.kind === "scratch"
        ? known(setup ? largestOf(recipe.setup, name) : buffer.entryBytes)
        : "bytes" in buffer
          ? buffer.bytes
          : 0;
  return reach;
}

function header(
  problem: Problem,
  { algorithms }: Recipe,
  { linesPerTile, threadsPerLine }: Pass,
  label: string,
): string {
  const shape = problem.input.shape.map(describeSize).join(" x ");
  return `// ${problem.descriptor.op} of ${shape} in ${problem.precision}, by ${algorithms.join("; ") || "copying"}.
// ${label}: each workgroup takes ${linesPerTile} of the lines, with ${threadsPerLine} of its invocations on each.`;
}

export interface WrittenVariant {
  variant: Variant;
  /** For each of the variant's dispatches. */
  generated: GeneratedPass[];
}

export function writeVariant(problem: Problem, recipe: Recipe, limits: Limits, hooks?: Hooks): WrittenVariant {
  const double = problem.precision === "f64";
  const partBytes = Math.floor(Math.min(limits.maxStorageBufferBindingSize, 2 ** 31) / ALIGNMENT) * ALIGNMENT;
  const owned = ownedBuffers(recipe);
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
    const setup = passes === recipe.setup;
    const label = `${setup ? "Kernel pass" : "Pass"} ${place + 1} of ${passes.length}`;
    const reach = reachOf(problem, recipe, owned, setup);
    const settings: KernelSettings = {
      device: recipe.device,
      double,
      exchangeCapacity: exchangeCapacity(limits, double, pass.linesPerTile),
      entryAxes: setup ? [] : recipe.boundary.entryAxes,
      partsOf: (buffer) => Math.max(1, Math.ceil((reach[buffer] ?? 0) / partBytes)),
      partBytes,
      inPlace: problem.inPlace,
    };
    const generate = (): GeneratedPass => generatePass(pass, settings, place % 2 === 1);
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
    const textures = [pass.source, pass.sink].filter(({ texture, absent }) => texture && !absent).length;
    need("maxStorageBuffersPerShaderStage", bindings.length - textures + (hookCode ? (hooks?.storageBuffers ?? 0) : 0));
    need("maxComputeWorkgroupStorageSize", workgroupBytesOf(kernel) + (hooks?.workgroupBytes ?? 0));
    need("maxComputeInvocationsPerWorkgroup", kernel.invocations);
    need("maxComputeWorkgroupSizeX", kernel.invocations);
    for (const { buffer } of generated.bindings)
      need("maxStorageBufferBindingSize", Math.min(reach[buffer] ?? 0, partBytes));
    const shader = printShader(kernel);
    const templates = link([...shader.templateNames, ...hookNeeds], workingFormat(problem));
    const code = `${header(problem, recipe, pass, label)}\n${templates}\n${hookCode}${shader.code}`;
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

  const [main, setup] = [recipe.passes, recipe.setup].map((passes) => passes.map((_, place) => write(passes, place)));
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
      scratchLimit: SCRATCH_LIMIT,
      dispatches: main.map(({ dispatch }) => dispatch),
      sequence: [...main.keys()],
      setup: setup.map(({ dispatch }) => dispatch),
      setupSequence: [...setup.keys()],
    },
  };
}
