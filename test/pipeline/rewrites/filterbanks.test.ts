import { beforeAll, expect, test } from "vitest";
import { plan } from "../../../compiler/api/plan.ts";
import { verify } from "../../../compiler/api/verify/index.ts";
import { compile, preparePipelines } from "../../../compiler/index.ts";
import { nodesOf, rootsOf } from "../../../compiler/pipeline/graph/nodes.ts";
import { resolvePipeline } from "../../../compiler/pipeline/resolve.ts";
import { testDevice } from "../../support/device.ts";

beforeAll(preparePipelines);

const pipeline = (line: string, shape = [3, 33]) => ({
  op: "pipeline" as const,
  inputs: { x: { shape } },
  source: `bank = maximum(0, 1 - abs(arange(33) - linspace(3, 29, 8)[:, None]) / 3.5)\n${line}`,
  outputs: { y: {} },
});

const hasFilterbank = (descriptor) =>
  nodesOf(rootsOf(resolvePipeline(descriptor).graph)).some(({ operation }) => operation.kind === "filterbank");

async function expectVerified(descriptor) {
  using planned = await plan(await testDevice(), descriptor);
  expect(await verify(planned)).toMatchObject({ passed: true });
  return planned.variant.sequence.length;
}

test.each(["y = x @ bank.T", "y = bank @ x.T", "y = bank @ x[0]", "y = einsum('bk,nk->bn', bank, x)"])(
  "%s becomes a filterbank",
  async (line) => {
    expect(hasFilterbank(pipeline(line))).toBe(true);
    await expectVerified(pipeline(line));
  },
);

test.each([
  "y = x @ (bank.T + 1)",
  "y = (1j * x) @ bank.T",
  "y = sum(x * bank[:3], axis=1)",
  "y = x @ where(bank > 0.9, inf, bank).T",
])("%s stays a sum", (line) => expect(hasFilterbank(pipeline(line))).toBe(false));

test.each([
  "y = logmel",
  "y = dct(logmel, norm='ortho')[..., 1:6]",
  "y = logmel @ cos(arange(8)[:, None] * arange(5))",
])("after an STFT, %s takes one dispatch", async (line) => {
  const logmel = "logmel = log(abs(stft(x, frame=50, fftLength=64)) ** 2 @ bank.T + 1)";
  expect(await expectVerified(pipeline(`${logmel}\n${line}`, [2, 300]))).toBe(1);
});

test("a filterbank that is larger than its operand still joins the transform", async () => {
  expect(await expectVerified(pipeline("y = abs(rfft(x)) @ bank.T", [2, 64]))).toBe(1);
});

test("more bins than workgroup memory holds stay out of the tile of the transform that follows", () => {
  const line = "y = dct(x @ maximum(0, 1 - abs(arange(9000)[:, None] - linspace(0, 9000, 30)) / 300))";
  const [{ limits }] = compile(pipeline(line, [2, 9000]), { target: "compat" }).variants;
  expect(limits.maxComputeWorkgroupStorageSize).toBe(16_384);
});
