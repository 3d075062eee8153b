/** The arrays that a tile keeps in registers from one chain to a later one. */
import type { Field, Stage } from "../recipe/steps.ts";
import { coordinate, forgetting, type Held, type KernelBuilder, type Position, type View } from "./builder.ts";
import { Exchange } from "./exchange/exchange.ts";
import { tileSizes } from "./steps/stage.ts";

/** Values in registers, and the stage that put them there. */
export interface HeldValues {
  held: Held[];
  by: Stage;
}

/** The same position, from the names of one use of a field to those of another. */
function renamed(at: Position, from: Field, to: Field): Position {
  const names = to.dims.map(({ name }, axis) => [name, coordinate(at, from.dims[axis].name)]);
  return { ...at, ...Object.fromEntries(names) };
}

export class Fields {
  readonly #builder: KernelBuilder;
  readonly #kept = new Map<string, { as: Field; values: HeldValues }>();

  constructor(builder: KernelBuilder) {
    this.#builder = builder;
  }

  keep(field: Field, values: HeldValues): void {
    this.#kept.set(field.field, { as: field, values });
  }

  #find({ field }: Field): { as: Field; values: HeldValues } {
    const kept = this.#kept.get(field);
    if (!kept) throw new Error(`fftgen has a bug: ${field} is read before it is made`);
    return kept;
  }

  held(field: Field): HeldValues {
    const { as, values } = this.#find(field);
    return {
      ...values,
      held: values.held.map((each) => ({ ...each, at: forgetting(renamed(each.at, as, field), as.dims, field.dims) })),
    };
  }

  /** A position that this invocation holds costs nothing. The others come once the exchange is settled. */
  view(field: Field): { view: View; exchange: Exchange } {
    const { as, values } = this.#find(field);
    const exchange = new Exchange(this.#builder, values.held, tileSizes(this.#builder.pass, as.dims), values.by);
    return { view: (at) => exchange.read(renamed(at, field, as)), exchange };
  }
}
