/** A user's shader that loads a row, calls the generated workgroup function and stores the result. */

import { timeBinding, timeCopy } from "../../../compiler/api/timing.ts";
import { compileFunction } from "../../../compiler/index.ts";
import { bindHost, functionError, hostShader } from "../../support/wgsl/function-host.ts";
import type { Bench } from "../bench.ts";
import type { Case } from "../cases.ts";
import { emptyBuffer, randomBuffer } from "../data.ts";
import { recordVerdict } from "../measure.ts";
import { type Row, ratio } from "../report.ts";
import { PLAIN_ROWS } from "./job-cases.ts";

const TOLERANCE = 3e-7;

export const OWN_SHADER: Case = { ...PLAIN_ROWS, name: "fft 1024 as a function", target: 1.1 };

export async function measureOwnShader({ device, timing, verify }: Bench, each: Case): Promise<Row> {
  const { group, name, target } = each;
  const [rows, length] = each.descriptor.shape;
  const descriptor = { op: "fft", shape: [length] } as const;
  const code = hostShader(compileFunction(descriptor, { name: "transform" }), ["transform"], ["vec2f", "vec2f"]);
  const bytes = 8 * rows * length;
  const buffers = [randomBuffer(device, bytes), emptyBuffer(device, bytes)];
  const us = await timeBinding(device, await bindHost(device, code, buffers, rows), timing);
  for (const buffer of buffers) buffer.destroy();
  const copyUs = await timeCopy(device, bytes, { ...timing, warmupMs: 0 });
  const row: Row = { group, name, target, precision: "f32", dispatches: 1, us, copyUs, copies: ratio(us, copyUs) };
  if (!verify) return row;
  const error = await functionError(device, [descriptor]);
  recordVerdict(row, { error, tolerance: TOLERANCE, passed: error <= TOLERANCE, faults: [] });
  return row;
}
