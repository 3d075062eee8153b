/** What an exchange has to move, and the two things that a kind of memory must offer for it. */
import type { Node, Variable } from "../../ir/graph.ts";
import { type Index, product, sum } from "../../ir/integer.ts";
import { productOf } from "../../math/number-theory.ts";
import { LINE, type Stage } from "../../recipe/steps.ts";
import type { Held, KernelBuilder, Position } from "../builder.ts";
import type { TileSizes } from "../steps/stage.ts";

export interface HeldTile {
  /** Without the dimensions of size 1. */
  sizes: TileSizes;
  writer: Stage;
  held: Held[];
  /** For each real that a value is moved as, the way to get it. */
  parts: ((held: Held) => Node)[];
}

export interface Move extends HeldTile {
  /** Those of `held` that some invocation may read. */
  moving: Held[];
  reader: Stage;
  /** What this invocation reads, and the variable that each part is promised in. */
  requests: { at: Position; variables: Variable[] }[];
}

export interface Route {
  /** Writes the code that defines the variables of the requests. */
  move(builder: KernelBuilder, move: Move): void;
  /** Stores the first part of all that is held, and gives the address of a position. */
  park(builder: KernelBuilder, tile: HeldTile): (at: Position) => Index;
}

/** A tile without padding, whose lines are its fastest dimension or else its slowest. */
export function packedAddresses(
  sizes: TileSizes,
  linesFastest: boolean,
): { addressOf: (at: Position) => Index; length: number } {
  const rankOf = (name: string): number => Number((name === LINE) !== linesFastest);
  const names = Object.keys(sizes).sort((a, b) => rankOf(a) - rankOf(b));
  return {
    addressOf: (at) => names.reduceRight((above, name) => sum(product(above, sizes[name]), at[name]), sum()),
    length: productOf(Object.values(sizes)),
  };
}
