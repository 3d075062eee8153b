/**
 * Whether host arrays are worth a trip to the GPU. It is decided from the job alone, before any adapter is opened, so
 * the same call always gives the same bits. The times are those of an H100 and its host (docs/performance.md).
 */
import { LimitError, UnsupportedError } from "../../runtime/errors.ts";
import type { Precision } from "../../runtime/program.ts";
import { productOf } from "../math/number-theory.ts";
import { type ArrayGraph, type ArrayNode, isView, nodesOf, rootsOf } from "../pipeline/graph/nodes.ts";

/** For each f32 number: a pointwise operation, or one of the log2(n) levels of a transform. */
const CPU_MS_PER_STEP = 0.15e-6;
const TRIP_MS = 0.15;
const TRIP_MS_PER_BYTE = 0.15 / 2 ** 20;
/** The driver's compiler. */
const START_UP_MS = 250;

const numbersOf = ({ shape, type }: ArrayNode): number => productOf(shape as number[]) * (type === "complex" ? 2 : 1);

function stepsOf(node: ArrayNode): number {
  const { operation, operands } = node;
  if (isView(node) || operands.length === 0) return 0;
  const numbers = Math.max(...[node, ...operands].map(numbersOf));
  if (operation.kind === "transform") return numbers * Math.log2(productOf(operation.lengths));
  if (operation.kind !== "convolve") return numbers;
  // There and back, in blocks of a few kernels.
  const taps = productOf(operation.axes.map(({ axis }) => (operands.at(-1) as ArrayNode).shape[axis] as number));
  return 2 * numbers * Math.log2(4 * taps);
}

/** Whether so many runs of a graph, which has no null sizes, save more time than the GPU takes to start. */
export function repaysGpu(graph: ArrayGraph, precision: Precision, runs: number): boolean {
  const nodes = nodesOf(rootsOf(graph));
  const moved = [...nodes.filter(({ operation }) => operation.kind === "input"), ...rootsOf(graph)];
  const words = precision === "f64" ? 2 : 1;
  const cpuMs = words * CPU_MS_PER_STEP * nodes.reduce((sum, node) => sum + stepsOf(node), 0);
  const tripMs = TRIP_MS + 4 * words * TRIP_MS_PER_BYTE * moved.reduce((sum, node) => sum + numbersOf(node), 0);
  return runs * (cpuMs - tripMs) > START_UP_MS;
}

/** Of a device that fftgen opened, and whose adapter it keeps. */
export const isHardware = ({ adapterInfo }: GPUDevice): boolean => !adapterInfo.isFallbackAdapter;

/** Opens the GPU that is to take over from the CPU. If there is none, the CPU's refusal stands, with both causes. */
export const gpuInstead = (refusal: unknown, open: () => Promise<GPUDevice>): Promise<GPUDevice> =>
  open().catch(({ message }: Error) => {
    (refusal as Error).message += ` No GPU can take over. ${message}`;
    throw refusal;
  });

/** Whether the other device may do what this one cannot: a job may outgrow either, and a page may forbid WebAssembly. */
export const isRefusal = (error: unknown): boolean => error instanceof UnsupportedError || error instanceof LimitError;
