/** The types of a kernel's values. */

/**
 * `real` and `complex` have the kernel's precision, and a printer chooses how to hold them. A `color` is the four
 * channels of a texel, each a `real`. The others are the machine's own, in every precision: a `vec2i` is two i32.
 */
export type SimpleType = "real" | "complex" | "color" | "f32" | "u32" | "i32" | "vec2i" | "bool";

export interface ArrayType {
  element: SimpleType;
  length: number;
}

export type Type = SimpleType | ArrayType;

export const arrayOf = (element: SimpleType, length: number): ArrayType => ({ element, length });

export const typeName = (type: Type): string => (typeof type === "string" ? type : `${type.element}[${type.length}]`);

const PART_TYPES: Partial<Record<SimpleType, SimpleType[]>> = {
  complex: ["real", "real"],
  color: ["real", "real", "real", "real"],
  vec2i: ["i32", "i32"],
};

/** The type of each part, unless it is a single number. */
export const partTypesOf = (type: Type): SimpleType[] | undefined =>
  typeof type === "string" ? PART_TYPES[type] : Array(type.length).fill(type.element);

/** Whether arithmetic on the type depends on the kernel's precision. */
export const hasKernelPrecision = (type: Type): type is "real" | "complex" => type === "real" || type === "complex";

/** The bytes of one element of an array in memory. */
export function bytesOf(type: SimpleType, double: boolean): number {
  const realBytes = double ? 8 : 4;
  if (type === "real") return realBytes;
  if (type === "complex") return 2 * realBytes;
  if (type === "vec2i") return 8;
  return type === "color" ? 16 : 4;
}
