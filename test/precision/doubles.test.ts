import { describe, expect, test } from "vitest";
import { f64Prelude } from "../../compiler/api/f64-prelude.ts";
import { verify } from "../../compiler/api/verify/index.ts";
import { compile } from "../../compiler/index.ts";
import { allExtensions } from "../../runtime/extensions/all.ts";
import { load } from "../../runtime/load.ts";
import { hasSoftware, testDevice } from "../support/device.ts";
import { doubleNoise, relativeError } from "../support/numbers.ts";
import { planned } from "../support/plans.ts";
import { NO_GUARDS, WEAK_GUARDS, withGuards } from "./guards.ts";
import { evaluate } from "./shader.ts";
import { checkError, checkRange } from "./transforms.ts";

const fft = (...shape: number[]) => ({ op: "fft", shape, precision: "f64" }) as const;

test.each(["split", "integer"] as const)("the %s arithmetic is as accurate when forced", async (arithmetic) => {
  const device = await testDevice();
  expect((await checkError(device, fft(18), 2e-14, { arithmetic })).arithmetic).toBe(arithmetic);
  await checkRange(device, "fft", [4], 2e-14, { arithmetic });
});

test.each([
  ["ifft", [4, 6], 2e-14],
  ["fft", [2 ** 15], 2e-14],
  ["rfft", [12], 2e-14],
  ["dct", [8], 2e-14],
  ["fft", [37], 4e-14],
] as const)("%s of %j keeps each row's range, and its NaN to itself", async (op, row, bound) =>
  checkRange(await testDevice(), op, [...row], bound),
);

test("the bound for small primes holds where few registers leave them to Bluestein's algorithm", async () => {
  await checkError(await testDevice(), { op: "fft", shape: [961, 961], precision: "f64" }, 2e-14, { gpu: "mali" });
});

test("the smallest subnormals are transformed exactly, and overflow gives infinity", async () => {
  const made = await planned({ op: "fft", shape: [null, 4], precision: "f64" });
  const digits = [5, 0, -3, 1, 2 ** 20 + 1, 7, 0, -2];
  const spectrum = [2 ** 20 + 3, 6, 7 - 2 ** 20, -4, 2 ** 20 + 9, 8, 1 - 2 ** 20, -10];
  const tiny = (list: number[]) => list.map((digit) => digit * Number.MIN_VALUE);
  const output = await made.run(Float64Array.of(...tiny(digits), 1e308, 0, 1e308, 0, 1e308, 0, 1e308, 0));
  expect([...output].map((part) => part + 0)).toEqual([...tiny(spectrum), Infinity, 0, 0, 0, 0, 0, 0, 0]);
});

test("the pairs layout holds a high and a low f32 for each number", async () => {
  const x = doubleNoise(2 * 6);
  const pairs = Float32Array.from([...x].flatMap((value) => [value, value - Math.fround(value)]));
  const [plain, paired] = [
    await planned(fft(6)),
    await planned({ ...fft(6), input: { pairs: true }, output: { pairs: true } }),
  ];
  const words = new Float32Array((await paired.run(pairs)).buffer);
  const sums = x.map((_, j) => words[2 * j] + words[2 * j + 1]);
  expect(relativeError(sums, await plain.run(x))).toBeLessThan(2e-14);
  expect(sums.map(Math.fround)).toEqual(x.map((_, j) => words[2 * j]));
});

describe.runIf(hasSoftware("lavapipe"))("on lavapipe, with the guards removed", () => {
  async function planWith(guards: typeof NO_GUARDS) {
    const program = compile(fft(64), { target: "portable" });
    const doubles = program.doubles && withGuards(program.doubles, guards, "fma");
    return load(await testDevice("own", "lavapipe"), { ...program, doubles }, allExtensions);
  }

  test("a plan falls back to the next arithmetic and stays accurate", async () => {
    const made = await planWith(NO_GUARDS);
    expect(made.arithmetic).toBe("split");
    expect((await verify(made)).error).toBeLessThan(2e-14);
  });

  test("a guard that optimisers only sometimes undo is either rejected or accurate", async () => {
    expect((await verify(await planWith(WEAK_GUARDS))).error).toBeLessThan(2e-14);
  });

  test("f64Prelude is no better than f32, so its own zero is what protects it", async () => {
    const device = await testDevice("own", "lavapipe");
    const prelude = await f64Prelude(device, { arithmetic: "split" });
    const rows = doubleNoise(400);
    const sums = Float64Array.from({ length: 200 }, (_, j) => rows[2 * j - (j & 1)] + rows[2 * j - (j & 1) + 2]);
    const errorWith = async (text: string) =>
      relativeError(
        new Float64Array((await evaluate(device, (code) => text + code, ["complex_add(a, b)"], rows))[0]),
        sums,
      );
    expect(await errorWith(prelude)).toBeLessThan(1e-14);
    expect(await errorWith(prelude.replace(/fft_start\(u32.*/, "fft_start(0u);"))).toBeGreaterThan(1e-9);
  });
});

test.runIf(hasSoftware("swiftshader"))("SwiftShader is as accurate with default settings", async () => {
  await checkError(await testDevice("own", "swiftshader"), fft(16), 2e-14);
});
