import { PrecisionError } from "../../../../runtime/errors.ts";
import { adapterName } from "../../../api/timing.ts";
import { gpuOf } from "../../../descriptor/gpu.ts";
import type { Accuracy } from "../../../descriptor/schema.ts";
import { fits, limitsOf, TARGETS } from "../../../descriptor/target.ts";
import { type Arguments, EXIT } from "../command.ts";
import { deviceFor } from "../device.ts";
import { JSON_FLAG, TARGET_FLAG } from "../flags/common.ts";

export const syntax = { flags: { target: TARGET_FLAG, json: JSON_FLAG }, examples: ["--json"] };

interface Tested {
  name: string;
  passed: boolean;
  reason?: string;
}

async function testArithmetics(device: GPUDevice, accuracy: Accuracy): Promise<Tested[]> {
  const [{ chooseArithmetic }, { doubleSupport }] = await Promise.all([
    import("../../../../runtime/device/arithmetic.ts"),
    import("../../../wgsl/doubles.ts"),
  ]);
  const support = doubleSupport(accuracy);
  const results = [];
  for (const { name } of support.arithmetics) {
    try {
      await chooseArithmetic(device, support, name);
      results.push({ name, passed: true });
    } catch (error) {
      if (!(error instanceof PrecisionError)) throw error;
      results.push({ name, passed: false, reason: String(error.cause ?? error.message) });
    }
  }
  return results;
}

const chosenOf = (tested: Tested[]): string | undefined => tested.find(({ passed }) => passed)?.name;

const verdictsOf = (tested: Tested[]): [string, string][] =>
  tested.map(({ name, reason }) => [name, reason ?? (name === chosenOf(tested) ? "passes, and is used" : "passes")]);

const section = (title: string, rows: [string, unknown][]): string =>
  [
    title,
    ...rows.map(([name, value]) => `  ${name.padEnd(Math.max(...rows.map(([each]) => each.length)))}  ${value}`),
  ].join("\n");

export async function execute(args: Arguments<typeof syntax>): Promise<number> {
  using opened = deviceFor(args.target);
  const device = await opened.open();
  const limits = { ...limitsOf(device.limits), maxBufferSize: device.limits.maxBufferSize };
  const targets = Object.entries(TARGETS).flatMap(([name, needs]) => (fits(needs, limits) ? name : []));
  const arithmetics = await testArithmetics(device, "fast");
  const arithmetic = chosenOf(arithmetics);
  const atFullAccuracy = await testArithmetics(device, "full");
  const fullAccuracy = { arithmetic: chosenOf(atFullAccuracy), arithmetics: atFullAccuracy };
  const facts = {
    adapter: adapterName(device),
    software: Boolean(device.adapterInfo.isFallbackAdapter),
    gpu: gpuOf(device),
    features: [...device.features].sort(),
  };
  const text = [
    section("Adapter", [
      ["name", facts.adapter],
      ["kind", facts.software ? "software: right, but slow" : "hardware"],
      ["family", facts.gpu],
      ["features", facts.features.join(", ")],
      ["targets", targets.join(", ") || "none"],
    ]),
    section("Limits", Object.entries(limits)),
    section("f64 arithmetic, fastest first", verdictsOf(arithmetics)),
    section("The same at full accuracy", verdictsOf(atFullAccuracy)),
  ];
  console.log(
    args.json
      ? JSON.stringify({ ...facts, targets, limits, arithmetic, arithmetics, fullAccuracy }, undefined, 2)
      : text.join("\n\n"),
  );
  return arithmetic ? EXIT.success : EXIT.failure;
}
