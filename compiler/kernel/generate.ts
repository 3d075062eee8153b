/** Builds the kernel for one pass. */

import type { Size } from "../../runtime/program.ts";
import { GROUP_INDEX, type Kernel, THREAD } from "../ir/kernel.ts";
import { type Pass, stepsIn } from "../recipe/pass.ts";
import { turnsIn } from "../recipe/shape.ts";
import { isField } from "../recipe/steps.ts";
import { KernelBuilder, type Position } from "./builder.ts";
import { Fields } from "./fields.ts";
import { load } from "./memory/load.ts";
import { sharesBuffer } from "./memory/places.ts";
import { handOnCursors } from "./memory/ring.ts";
import { store } from "./memory/store.ts";
import { takeTile } from "./order.ts";
import type { NamedBinding, Resources } from "./resources.ts";
import type { KernelSettings } from "./settings.ts";
import { withFastLoads } from "./steps/fast-loads.ts";
import { Tile, type TileParts } from "./tile.ts";
import { loopOverTiles } from "./tile-loop.ts";

/** A kernel, and what the runtime must give it. */
export interface GeneratedPass extends Pick<Resources, "table" | "indices"> {
  kernel: Kernel;
  /** For each of the kernel's uniforms and bindings. */
  uniforms: Size[];
  bindings: NamedBinding[];
  workgroups: Size;
}

function runChains(builder: KernelBuilder, parts?: TileParts): void {
  const fields = new Fields(builder);
  for (const chain of builder.pass.chains) {
    const { source, steps, sink } = chain;
    const data = isField(source) ? fields.held(source) : (at: Position) => load(builder, source, at);
    const tile = new Tile(builder, source.dims, data, fields, parts);
    tile.play(steps, (view) => withFastLoads(builder, chain, view));
    if (isField(sink)) fields.keep(sink, tile.results());
    else tile.finish((values) => store(builder, sink, values));
  }
}

export function generatePass(
  pass: Pass,
  settings: KernelSettings,
  descending: boolean,
  parts?: TileParts,
): GeneratedPass {
  const builder = new KernelBuilder(pass, settings);
  const { code, resources, sources, sinks } = builder;
  const tiles = takeTile(builder, descending);
  if (settings.double) code.invoke("fft_start", builder.opaqueZero());
  if (sinks.some(({ format }) => format === "f16")) code.invoke("fft_probe_half", builder.opaqueZero());

  handOnCursors(builder);
  builder.loadsPending = builder.threads > 1 && sinks.some((sink) => sharesBuffer(builder, sink, sources));
  const turns = turnsIn(stepsIn(pass));
  if (turns) builder.takeTurns(turns, () => runChains(builder, parts));
  else runChains(builder, parts);

  const parameters = [THREAD, GROUP_INDEX].map((name) => ({ name, type: "u32" as const }));
  const oneTile = { name: "main", parameters, body: code.statements };
  const { mostWorkgroups } = pass.tactics;
  const { main, workgroups } =
    mostWorkgroups && resources.workgroupArrays.length > 0
      ? loopOverTiles(builder, oneTile, tiles, mostWorkgroups)
      : { main: oneTile, workgroups: tiles };
  const kernel = builder.finish(main);
  return {
    kernel,
    uniforms: kernel.uniforms.map((name) => resources.sizeOf(name)),
    bindings: resources.bindings.map(({ binding }) => binding),
    workgroups,
    table: resources.table,
    indices: resources.indices,
  };
}
