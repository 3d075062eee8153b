import { expect, test } from "vitest";
import { sizeOf } from "../../compiler/reference/index.ts";
import { expectRight } from "../support/check.ts";
import { noise, relativeError } from "../support/numbers.ts";
import { expectNoAllocationPerFrame, planned } from "../support/plans.ts";

const BLOOM = { op: "convolve", shape: [3, 270, 480], axes: [1, 2], kernelShape: [3, 129, 129], mode: "same" } as const;
const REVERB = { op: "convolve", shape: [2, 512], kernelShape: [2, 144_000], mode: "stream" } as const;

test("bloom takes three dispatches", async () => {
  expect(await expectRight(BLOOM)).toMatchObject({ dispatches: 3 });
});

test("reverb through a response of three seconds", () => expectRight(REVERB));

test.each([BLOOM, REVERB])("a frame of %j allocates nothing", async (descriptor) => {
  const job = await planned(descriptor);
  await job.setKernel(noise(sizeOf(descriptor.kernelShape)));
  await expectNoAllocationPerFrame(job);
});

test("a periodic Poisson problem on 128x128x128, in f64", async () => {
  const size = 128;
  const product = `fn product(source: Complex, unused: Complex, at: array<u32, 3>) -> Complex {
    let index = vec3i(vec3u(at[0], at[1], at[2]));
    let k = min(index, ${size} - index);
    let squared = dot(k, k);
    return complex_scale(source, real_div(real_from_i32(-min(squared, 1)), real_from_i32(max(squared, 1))));
  }`;
  const solver = await planned({
    op: "convolve",
    shape: [size, size, size],
    mode: "circular",
    precision: "f64",
    product,
  });
  // The solution is exp(sin x) sin(2 y + 1) cos(3 z), whose mean is zero.
  const [solution, source] = [new Float64Array(size ** 3), new Float64Array(size ** 3)];
  const step = (2 * Math.PI) / size;
  for (let index = 0; index < size ** 3; index++) {
    const [x, y, z] = [step * (index >> 14), step * ((index >> 7) % size), step * (index % size)];
    solution[index] = Math.exp(Math.sin(x)) * Math.sin(2 * y + 1) * Math.cos(3 * z);
    source[index] = (Math.cos(x) ** 2 - Math.sin(x) - 13) * solution[index];
  }
  expect(relativeError(await solver.run(source), solution)).toBeLessThan(1e-12);
});
