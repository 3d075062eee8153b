/** What a kernel does, counted from its statements. The cost model's estimates are held to these counts. */
import type { ArrayDeclaration, Expression, Kernel, Statement } from "./kernel.ts";
import { LIBRARY } from "./library.ts";
import { bytesOf, hasKernelPrecision } from "./types.ts";
import { type Visitor, walk } from "./walk.ts";

export interface Arithmetic {
  /** In real numbers. Changes of sign are free, and a fused multiply-add is one of each. */
  adds: number;
  multiplies: number;
}

/** For one invocation that takes every branch, and goes round each loop once. A function counts at each call. */
export interface StatementCounts extends Arithmetic {
  /** On workgroup memory. */
  barriers: number;
  bufferBarriers: number;
  workgroupReads: number;
  workgroupWrites: number;
  /** All accesses to atomic workgroup arrays, such as f64's exponents. They are not among the reads and writes. */
  workgroupAtomics: number;
  /** Of buffers and textures, whatever an element's size. */
  globalLoads: number;
  globalStores: number;
  /** Of tables and constant arrays. */
  tableReads: number;
  branches: number;
  loops: number;
  selects: number;
  /** On integers, bools and f32 that are not the data. */
  indexOperations: number;
  /** Of hooks, and of the library's functions that are more than a few adds and multiplies. */
  otherCalls: number;
}

export interface KernelCounts extends StatementCounts {
  workgroupBytes: number;
}

/** WebGPU rounds each workgroup variable up to this many bytes. */
const WORKGROUP_ALIGNMENT = 16;

export function workgroupBytesOf({ arrays, double }: Kernel): number {
  let bytes = 0;
  for (const { space, element, length = 0 } of arrays)
    if (space === "workgroup")
      bytes += Math.ceil((length * bytesOf(element, double)) / WORKGROUP_ALIGNMENT) * WORKGROUP_ALIGNMENT;
  return bytes;
}

function accessCounter({ space, atomic }: ArrayDeclaration, writes: boolean): keyof StatementCounts {
  if (space === "buffer") return writes ? "globalStores" : "globalLoads";
  if (space !== "workgroup") return "tableReads";
  if (atomic) return "workgroupAtomics";
  return writes ? "workgroupWrites" : "workgroupReads";
}

function countExpression(counts: StatementCounts, { op, type }: Expression): void {
  const reals = type === "complex" ? 2 : 1;
  switch (op.kind) {
    case "constant":
    case "variable":
    case "uniform":
    case "construct":
    case "part":
    case "bitcast":
    case "call":
      return;
    case "load":
      counts[accessCounter(op.array, false)]++;
      return;
    case "loadTexel":
      counts.globalLoads++;
      return;
    case "select":
      counts.selects++;
      return;
    case "scale":
      if (op.factor !== -1) counts.multiplies += reals;
      return;
    case "hook":
    case "library": {
      const arithmetic = op.kind === "library" ? LIBRARY[op.name].arithmetic : undefined;
      if (!arithmetic) counts.otherCalls++;
      counts.adds += arithmetic?.adds ?? 0;
      counts.multiplies += arithmetic?.multiplies ?? 0;
      return;
    }
    default:
      if (!hasKernelPrecision(type) || op.kind === "convert") counts.indexOperations++;
      else counts[op.kind === "mul" ? "multiplies" : "adds"] += reals;
  }
}

function countStatement(counts: StatementCounts, statement: Statement): void {
  const { kind } = statement;
  if (kind === "store" || kind === "atomic") counts[accessCounter(statement.array, true)]++;
  else if (kind === "storeTexel") counts.globalStores++;
  else if (kind === "barrier") counts[statement.memory === "workgroup" ? "barriers" : "bufferBarriers"]++;
  else if (kind === "branch") counts.branches++;
  else if (kind === "loop") counts.loops++;
  else if (kind === "invoke" && typeof statement.callee === "string") counts.otherCalls++;
}

export function countStatements(statements: readonly Statement[]): StatementCounts {
  const counts: StatementCounts = {
    barriers: 0,
    bufferBarriers: 0,
    workgroupReads: 0,
    workgroupWrites: 0,
    workgroupAtomics: 0,
    globalLoads: 0,
    globalStores: 0,
    tableReads: 0,
    branches: 0,
    loops: 0,
    adds: 0,
    multiplies: 0,
    selects: 0,
    indexOperations: 0,
    otherCalls: 0,
  };
  const visitor: Visitor = {
    expression: (expression) => countExpression(counts, expression),
    statement: (statement) => countStatement(counts, statement),
    callee: ({ body }) => walk(body, visitor),
  };
  walk(statements, visitor);
  return counts;
}

export const countKernel = (kernel: Kernel): KernelCounts => ({
  ...countStatements(kernel.main.body),
  workgroupBytes: workgroupBytesOf(kernel),
});
