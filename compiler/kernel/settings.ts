/** What the generator needs to know beyond the pass. */
import type { Formula, IndexFormula, Size } from "../../runtime/program.ts";
import type { Complex } from "../ir/complex.ts";
import type { Graph } from "../ir/graph.ts";
import type { Index } from "../ir/integer.ts";
import type { ArrayDeclaration } from "../ir/kernel.ts";
import type { DeviceModel } from "../recipe/device-model.ts";
import type { Butterfly } from "../recipe/steps.ts";

/** Stands in for the runtime's tables, in a kernel that has no buffers. */
export interface Tables {
  /** The constant arrays that its entries have needed so far. */
  readonly arrays: readonly ArrayDeclaration[];
  entry(graph: Graph, formula: Formula, entry: Index): Complex;
  index(formula: IndexFormula, entry: Index, max: number): Index;
}

/** What f64 at full accuracy does in its own way. It is handed in, so that no other job has to load it. */
export interface FullAccuracy {
  /** `read` gives an entry of the runtime's table as it is stored. */
  tableEntry(graph: Graph, formula: Formula, entry: Index, read: (formula: Formula, entry: Index) => Complex): Complex;
  rootProduct(graph: Graph, a: Complex, b: Complex): Complex;
  twiddledDft(graph: Graph, operation: Butterfly, power: (exponent: number) => Complex, legs: Complex[]): Complex[];
  /** The sum of two legs, plus and minus their difference times the root. */
  untangle(graph: Graph, legs: Complex[], root: Complex): Complex[];
}

export interface KernelSettings {
  device: DeviceModel;
  double: boolean;
  fullAccuracy?: FullAccuracy;
  /** The reals that fit in the workgroup's exchange array. */
  exchangeCapacity: number;
  /** The user's axes that the entry dimension stands for, slowest first. */
  entryAxes: { name: string; size: Size }[];
  /** The number of bindings over which a buffer is spread, and the bytes in each. */
  partsOf: (buffer: string) => number;
  partBytes: number;
  /** The buffer called `output` is the one called `input`. */
  inPlace: boolean;
  /** In a stream that has a history. */
  ring?: RingSettings;
  tables?: Tables;
}

export interface RingSettings {
  capacity: number;
  /** How far each run moves the cursor. */
  step: Size;
  /** Which of the run's passes this is. */
  pass: "first" | "middle" | "last";
}
