/** Variables that are assigned to. A vector is kept in one local, and an integer in one for each lane. */
import { partTypesOf, type Type } from "../../ir/types.ts";
import { range } from "../../math/number-theory.ts";
import type { Node, Variable } from "../code/function.ts";
import { isVectorType, type Value, type Values } from "./values.ts";

export type Slot = { vector: Variable } | { lanes: Variable[] } | Slot[];

export function declare(values: Values, type: Type): Slot {
  const parts = partTypesOf(type);
  if (parts) return parts.map((part) => declare(values, part));
  const { code, width } = values.vectors;
  return isVectorType(type) ? { vector: code.declare("v128") } : { lanes: range(width).map(() => code.declare("i32")) };
}

export function read(values: Values, slot: Slot): Value {
  if (Array.isArray(slot)) return slot.map((part) => read(values, part));
  const { code } = values.vectors;
  if ("vector" in slot) return code.read(slot.vector);
  return { lanes: slot.lanes.map((local) => values.integers.scalars.opaque(code.read(local))) };
}

/** Lanes that are not active keep what they have. */
export function assign(values: Values, slot: Slot, value: Value): void {
  const { vectors, integers } = values;
  const { code, width } = vectors;
  const { active, scalars } = integers;
  if (Array.isArray(slot)) for (const [place, part] of slot.entries()) assign(values, part, (value as Value[])[place]);
  else if ("lanes" in slot) {
    const each = integers.each(values.asInteger(value));
    for (const [place, lane] of active.entries()) code.assign(slot.lanes[lane], scalars.node(each[place] ?? each[0]));
  } else if (active.length === width) code.assign(slot.vector, value as Node);
  else {
    const lanes = range(width).map((lane) => (active.includes(lane) ? lane : width + lane));
    code.assign(slot.vector, vectors.shuffle(value as Node, code.read(slot.vector), lanes));
  }
}
