/** Generates a recipe's kernels for any device, and numbers the buffers that they share. */

import type { Binding, KernelCall, Limits, OwnedBuffer, Resource } from "../../runtime/program.ts";
import { type GeneratedPass, generatePass } from "../kernel/generate.ts";
import type { FullAccuracy, KernelSettings } from "../kernel/settings.ts";
import type { TileParts } from "../kernel/tile.ts";
import { type Computation, ringOf, ringStepOf } from "../pipeline/computation.ts";
import { exchangeCapacity } from "../plan/machine.ts";
import { partBytesOf, partsFor, reachOf } from "../plan/passes/storage/reach.ts";
import type { Recipe } from "../plan/recipe.ts";
import type { Pass } from "../recipe/pass.ts";
import { axisName } from "../recipe/shape.ts";

/** What only some kernels need, and `plan()` loads on demand. */
export interface GeneratorParts extends TileParts {
  fullAccuracy?: FullAccuracy;
}

export interface PassKernel {
  pass: Pass;
  generated: GeneratedPass;
  call: KernelCall;
  /** The most bytes that it must reach in one buffer. */
  reach: number;
}

export interface RecipeKernels {
  main: PassKernel[];
  setup: PassKernel[];
  buffers: OwnedBuffer[];
}

function ringSettingsOf(computation: Computation, { sequence }: Recipe, place: number): KernelSettings["ring"] {
  const ring = ringOf(computation);
  const pass = place === sequence[0] ? "first" : place === sequence.at(-1) ? "last" : "middle";
  return ring && { capacity: ring.capacity, step: ringStepOf(ring), pass };
}

export function generateKernels(
  computation: Computation,
  recipe: Recipe,
  limits: Limits,
  parts: GeneratorParts,
): RecipeKernels {
  const double = computation.precision === "f64";
  const partBytes = partBytesOf(limits);
  const { entries } = computation;
  // In the order of their names, since a formatter may reorder the keys of a stored recipe.
  const owned = new Map(Object.entries(recipe.buffers).sort(([a], [b]) => (a < b ? -1 : 1)));
  const placeOf = (name: string): number => [...owned.keys()].indexOf(name);
  const numberOf = (table: OwnedBuffer): number => {
    // A table goes by its contents, so that passes share it.
    const key = JSON.stringify(table);
    owned.set(key, table);
    return placeOf(key);
  };

  const write = (passes: Pass[], place: number): PassKernel => {
    const pass = passes[place];
    const setup = passes === recipe.setup.passes;
    const label = `${setup ? "Set-up pass" : "Pass"} ${place + 1} of ${passes.length}`;
    const reach = reachOf(computation, recipe.buffers, setup);
    const settings: KernelSettings = {
      device: recipe.device,
      double,
      fullAccuracy: parts.fullAccuracy,
      exchangeCapacity: exchangeCapacity(limits, double, pass.linesPerTile),
      entryAxes: setup ? [] : entries.shape.map((size, axis) => ({ name: axisName(axis), size })),
      partsOf: (buffer) => partsFor(reach[buffer], partBytes),
      partBytes,
      inPlace: computation.inPlace,
      ring: setup ? undefined : ringSettingsOf(computation, recipe, place),
    };
    const generate = (): GeneratedPass =>
      generatePass(pass, settings, (setup ? recipe.setup : recipe).sequence.indexOf(place) % 2 === 1, parts);
    // A table's length is known only afterwards. In the rare case that one outgrows a binding, generate the pass again.
    let generated = generate();
    const { table, indices } = generated;
    Object.assign(reach, { table: table.length * (double ? 16 : 8), indices: indices.length * 4 });
    if (Math.max(reach.table, reach.indices) > partBytes) generated = generate();

    const resourceOf = (buffer: string): Resource => {
      if (buffer === "table") return numberOf({ kind: "table", formulas: table.formulas });
      if (buffer === "indices") return numberOf({ kind: "indexTable", formulas: indices.formulas });
      return owned.has(buffer) ? placeOf(buffer) : (buffer as Resource);
    };
    const bindings = generated.bindings.map(
      ({ buffer, ...rest }): Binding => ({ resource: resourceOf(buffer), ...rest }),
    );
    const { uniforms, workgroups } = generated;
    const reaches = generated.bindings.map(({ buffer }) => reach[buffer] ?? 0);
    return { pass, generated, call: { label, uniforms, bindings, workgroups }, reach: Math.max(0, ...reaches) };
  };

  const [main, setup] = [recipe.passes, recipe.setup.passes].map((passes) =>
    passes.map((_, place) => write(passes, place)),
  );
  return { main, setup, buffers: [...owned.values()] };
}
