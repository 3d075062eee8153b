/**
 * A kernel as plain data: declarations, functions and statements. It is all that a printer sees.
 *
 * An expression is a tree, and is evaluated where its statement stands. A value that is used twice has a `define`
 * statement, and each use is a `variable`. So the order of the statements is the order of all loads and arithmetic.
 */
import type { LibraryName } from "./library.ts";
import type { SimpleType, Type } from "./types.ts";

export type NarrowFormat = "u8" | "i8" | "u16" | "i16" | "f16";

/** An array that outlives a statement: in a bound buffer, in workgroup memory, or spelled out in the code. */
export interface ArrayDeclaration {
  name: string;
  /** A `table` is a buffer of constants, which the runtime fills. */
  space: "buffer" | "table" | "workgroup" | "constant";
  element: SimpleType;
  writable: boolean;
  /** Whether `atomic` statements may act on it. */
  atomic?: boolean;
  /** Of the bound buffers, only the table of complex numbers has one. */
  length?: number;
  /** How an array of reals is stored, on a device that can address bytes. Loads and stores convert. */
  narrow?: NarrowFormat;
  /** Only a constant array has them. */
  values?: readonly number[];
}

export interface TextureDeclaration {
  name: string;
  space: "texture";
  /** The format of a texture that is written. One that is read has none. */
  storedFormat?: string;
}

export type HookName = "load" | "product" | "store";
export type Comparator = "<" | ">=" | "==" | "!=";

/** Of two operands of one type. On `real` and `complex` there are only `add`, `sub` and `mul`, part by part. */
export type BinaryKind =
  "add" | "sub" | "mul" | "div" | "remainder" | "min" | "max" | "and" | "or" | "xor" | "shiftLeft" | "shiftRight";

export type AtomicKind = "max" | "and" | "or" | "xor";

/** What an expression does to its operands. */
export type Operator =
  /** Every part of a `complex` has the value. A `bool` is 0 or 1. */
  | { kind: "constant"; value: number }
  /** A parameter, a loop's counter, or the name from a `define` or `declare`. */
  | { kind: "variable"; name: string }
  /** A u32 that the runtime gives to each dispatch. */
  | { kind: "uniform"; name: string }
  | { kind: BinaryKind }
  | { kind: "scale"; factor: number }
  /** Of two u32, i32 or f32. */
  | { kind: "compare"; comparator: Comparator }
  | { kind: "abs" | "not" }
  /** The same number in the expression's type. A `real` is in the working form, and exact where an f32 is. */
  | { kind: "convert" }
  /** The same bits in the expression's type. */
  | { kind: "bitcast" }
  /** Of the value if false, the value if true, and the bool. Both values are computed. */
  | { kind: "select" }
  /** A `complex`, a `color`, a `vec2i` or an array, from its parts. */
  | { kind: "construct" }
  | { kind: "part"; place: number }
  /** Of an address. */
  | { kind: "load"; array: ArrayDeclaration }
  /** Of x, y and the layer. */
  | { kind: "loadTexel"; texture: TextureDeclaration }
  | { kind: "library"; name: LibraryName }
  | { kind: "call"; callee: FunctionDefinition }
  /** The user's own code. Of the values, and then an array with their position. */
  | { kind: "hook"; name: HookName };

export interface Expression {
  op: Operator;
  type: Type;
  operands: readonly Expression[];
}

export type Statement =
  /** Names a value, until the end of the block. */
  | { kind: "define"; name: string; value: Expression }
  /** A variable that may be assigned to. It starts as zero if it has no value. */
  | { kind: "declare"; name: string; type: Type; value?: Expression }
  /** The target is a declared variable, or a part of one. */
  | { kind: "assign"; target: Expression; value: Expression }
  | { kind: "store"; array: ArrayDeclaration; address: Expression; value: Expression }
  | { kind: "atomic"; combine: AtomicKind; array: ArrayDeclaration; address: Expression; value: Expression }
  /** At x, y and the layer. */
  | { kind: "storeTexel"; texture: TextureDeclaration; at: Expression[]; value: Expression }
  /** A call of a function that has no result. */
  | { kind: "invoke"; callee: LibraryName | FunctionDefinition; operands: Expression[] }
  /** All invocations of the workgroup meet, and finish their accesses to this memory. */
  | { kind: "barrier"; memory: "workgroup" | "buffer" }
  | { kind: "branch"; when: Expression; body: Statement[]; otherwise: Statement[] }
  /** The counter is a u32, from zero to below `count`. */
  | { kind: "loop"; counter: string; count: Expression; body: Statement[] }
  | { kind: "return"; value?: Expression }
  | { kind: "comment"; text: string };

export interface FunctionDefinition {
  name: string;
  parameters: readonly { name: string; type: Type }[];
  result?: Type;
  body: Statement[];
  /** Set if it maps an array of complex legs linearly to another, and any further parameters are roots of unity. */
  linear?: boolean;
}

/** The parameters of a dispatched kernel: the numbers of the invocation in its workgroup, and of the workgroup. */
export const THREAD = "thread";
export const GROUP_INDEX = "group_index";

export interface Kernel {
  /** Whether a `real` is a double. */
  double: boolean;
  /** In one workgroup. */
  invocations: number;
  /** Those that it reads, in the order that the runtime must give them. */
  uniforms: string[];
  /** In the order that the runtime must bind them. */
  bindings: (ArrayDeclaration | TextureDeclaration)[];
  /** Its constant arrays and workgroup memory. */
  arrays: ArrayDeclaration[];
  /** Those that `main` reaches, each after those that it calls. */
  functions: FunctionDefinition[];
  /** Those that it calls. */
  hooks: HookName[];
  main: FunctionDefinition;
}
