/** A run that has to wait needs its own copy of the caller's arrays. */
import { type Operand, owned, type Run } from "./steps.ts";

/** Smaller arrays come from memory that the process already has. */
export const LARGE_BYTES = 2 ** 20;

/** Fresh pages take several times as long to fill, so a large copy's memory serves again until it is collected. */
let spare: WeakRef<ArrayBuffer> | undefined;

function inSpareMemory(operand: Operand): Operand {
  const { data } = operand;
  const buffer = spare?.deref();
  if (!buffer || buffer.byteLength < data.byteLength) return owned(operand);
  spare = undefined;
  const copy = new (data instanceof Float32Array ? Float32Array : Float64Array)(buffer, 0, data.length);
  copy.set(data);
  return { ...operand, data: copy, borrowed: false };
}

/** `work` must not read the arrays once its promise has settled. */
export async function withOwnArrays<Result>(run: Run, work: (run: Run) => Promise<Result>): Promise<Result> {
  let large: Operand | undefined;
  const copies = Object.entries(run.arrays).map(([name, operand]) => {
    if (large || !operand.borrowed || operand.data.byteLength < LARGE_BYTES) return [name, owned(operand)];
    large = inSpareMemory(operand);
    return [name, large];
  });
  const result = await work({ ...run, arrays: Object.fromEntries(copies) });
  if (large) spare = new WeakRef(large.data.buffer as ArrayBuffer);
  return result;
}
