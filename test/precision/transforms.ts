/** Whole f64 transforms, for Node and Deno alike. */
import assert from "node:assert/strict";
import { type PlanOptions, plan } from "../../compiler/api/plan.ts";
import { verify } from "../../compiler/api/verify/index.ts";
import type { Descriptor } from "../../compiler/descriptor/schema.ts";
import { type ReferenceTask, reference, zeros } from "../../compiler/reference/index.ts";
import { seededRandom } from "../../compiler/reference/random.ts";
import type { Plan } from "../../runtime/plan.ts";

export async function checkError(device: GPUDevice, descriptor: Descriptor, bound: number, options?: PlanOptions) {
  const planned = (await plan(device, descriptor, options)) as Plan;
  const { error, faults } = await verify(planned);
  planned.destroy();
  assert.deepEqual(faults, []);
  assert.ok(error <= bound, `${JSON.stringify(descriptor)} had an error of ${error} in ${planned.arithmetic}`);
  return planned;
}

/** One for each row of a batch. NaN and infinity stand for a row of ordinary numbers with one such among them. */
const SCALES = [1, 1e-200, NaN, 1e200, 0, 1e-280, Infinity, 1e300, 1e-40];

/** Rows of one batch that differ by 580 orders of magnitude must each be as accurate as a row alone. */
export async function checkRange(
  device: GPUDevice,
  op: Descriptor["op"],
  row: number[],
  bound: number,
  { accuracy, ...options }: PlanOptions & Pick<Descriptor, "accuracy"> = {},
) {
  const job = { op, shape: [null, ...row], precision: "f64", accuracy } as const;
  const planned = (await plan(device, job, options)) as Plan;
  const [inParts, outParts] = [planned.program.ports.input, planned.program.ports.output].map((port) =>
    port?.complex ? 2 : 1,
  );
  const random = seededRandom(3);
  const x = zeros([1, ...row]);
  const values = Float64Array.from({ length: inParts * x.re.length }, () => 2 * random() - 1);
  for (const [j, value] of values.entries()) [x.re, x.im][j % inParts][Math.floor(j / inParts)] = value;
  const input = SCALES.flatMap((scale) => [
    ...(Number.isFinite(scale) ? values.map((value) => value * scale) : values.with(1, scale)),
  ]);
  const output = (await planned.run(Float64Array.from(input))) as Float64Array;
  planned.destroy();

  const y = reference(job as ReferenceTask, x);
  const expected = Array.from(
    { length: outParts * y.re.length },
    (_, j) => [y.re, y.im][j % outParts][Math.floor(j / outParts)],
  );
  const norm = (parts: number[]) => Math.sqrt(parts.reduce((sum, part) => sum + part * part, 0));
  for (const [at, scale] of SCALES.entries()) {
    const got = output.subarray(at * expected.length, (at + 1) * expected.length);
    if (scale === 0) assert.equal(got.filter((part) => part !== 0).length, 0, "a row of zeros");
    else if (Number.isFinite(scale)) {
      const error = norm(expected.map((part, j) => got[j] / scale - part)) / norm(expected);
      assert.ok(error <= bound, `${op} of ${row} near ${scale} had an error of ${error}`);
    } else {
      const finite = y.re.filter((_, bin) => got.subarray(outParts * bin, outParts * (bin + 1)).every(Number.isFinite));
      assert.equal(finite.length, 0, `${op} of ${row} with ${scale} gave finite values`);
    }
  }
}
