import type { GraphBuilder } from "../graph/builder.ts";
import type { ArrayGraph } from "../graph/nodes.ts";
import { findFilterbanks } from "./filterbanks.ts";
import { narrow } from "./narrow.ts";
import { reducePhases } from "./reduce-phases.ts";
import { tabulate } from "./tabulate.ts";

const REWRITES = [reducePhases, findFilterbanks, tabulate, narrow];

/** The same values, by the graph that is cheapest to run. */
export const rewritten = (graph: ArrayGraph, builder: GraphBuilder): ArrayGraph =>
  REWRITES.reduce((before, rewrite) => rewrite(before, builder), graph);
