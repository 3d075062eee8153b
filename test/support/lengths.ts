/** One-dimensional jobs of a given length, for the sweeps. */
import type { Descriptor } from "../../compiler/descriptor/schema.ts";

export type Kind = Pick<Descriptor, "op" | "type" | "precision">;

export const TRIGONOMETRIC_KINDS: Kind[] = (["dct", "idct", "dst", "idst"] as const).flatMap((op) =>
  ([1, 2, 3, 4] as const).map((type) => ({ op, type })),
);

export const REAL_KINDS: Kind[] = [{ op: "rfft" }, { op: "irfft" }, ...TRIGONOMETRIC_KINDS];

export const range = (first: number, last: number) =>
  Array.from({ length: last - first + 1 }, (_, index) => first + index);

/** The batch is odd, so that the last workgroup is partly empty. DCT-I has no length 1, and gets 2. */
export function rowsOf(kind: Kind, wanted: number): Descriptor {
  const length = kind.type === 1 && kind.op.endsWith("dct") ? Math.max(wanted, 2) : wanted;
  const batch = length > 2 ** 16 ? 1 : 2 * Math.ceil(1500 / length) + 1;
  const sizes = kind.op === "irfft" ? { shape: [batch, (length >> 1) + 1], s: [length] } : { shape: [batch, length] };
  return { ...kind, ...sizes, axes: [1] };
}
