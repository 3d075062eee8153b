/** Software adapters run invocations in step, which hides a missing barrier. An interpreter does not. */
import { expect, test } from "vitest";
import { detectRaces } from "wgsl_reflect/wgsl_reflect.module.js";
import type { GpuName } from "../../compiler/descriptor/gpu.ts";
import { compile, compileFunction, type Descriptor, TARGETS, type Target, type Tuning } from "../../compiler/index.ts";
import { declarationsOf } from "../../compiler/wgsl/reader/declarations.ts";
import { tokensOf } from "../../compiler/wgsl/reader/tokens.ts";
import { primes } from "../../runtime/extensions/primes.ts";
import type { Program } from "../../runtime/program.ts";
import { evaluate } from "../../runtime/size.ts";
import { evaluateTable } from "../../runtime/tables/evaluate.ts";
import { insistOn, tuningInWords } from "../support/algorithm.ts";
import { inFewWorkgroups } from "../support/serial-zeroing.ts";
import { plainText } from "../support/wgsl/plain-wgsl.ts";

const PRIME: Descriptor = { op: "fft", shape: [97] };
const LONG: Descriptor = { op: "fft", shape: [400] };
const HALVED = tuningInWords(LONG, "compat", { algorithms: ["400"], passes: ["20, 20 by 20 x 1, halved"] });
const BUFFER_BYTES = 2 ** 16;
const CRAMPED: Target = { ...TARGETS.compat, maxComputeWorkgroupStorageSize: 256 };

/** The interpreter lacks some of WGSL. Helpers only compute, and no address depends on a value, so theirs can be zero. */
function skeletonOf(code: string): string {
  const parts = declarationsOf(tokensOf(code)).map(({ keyword, tokens }) => {
    const text = plainText(tokens);
    if (keyword !== "fn" || /Barrier|fft_exchange|@compute/.test(text)) return text;
    const [head] = text.split("{");
    const [, type] = head.split("->");
    return type ? `${head} { var zero: ${type}; return zero; }` : `${head} {}`;
  });
  return parts.join("");
}

function racesIn(code: string, buffers: unknown[]) {
  const { races, errors } = detectRaces(skeletonOf(code), "main", [1, 1, 1], { 0: { ...buffers } });
  expect(errors).toEqual([]);
  return races.slice(0, 3).map(({ message }) => message);
}

/** The first workgroup of the first dispatch. Addresses never depend on the data, but may on an index table. */
function kernelOf(program: Program) {
  const [{ buffers, dispatches }] = program.variants;
  const [{ code, uniforms, bindings }] = dispatches;
  const entries = evaluate(program.entries, {});
  const variables = { entries, firstEntry: 0, inputOffset: 0, outputOffset: 0 };
  const bound = bindings.map(({ resource }) => {
    const owned = buffers[resource];
    if (owned?.kind !== "indexTable") return new ArrayBuffer(BUFFER_BYTES);
    return Uint32Array.from(evaluateTable(owned.formulas, primes)).buffer;
  });
  const prelude = program.doubles?.arithmetics.find(({ name }) => name === "fma" || name === "limbs").prelude ?? "";
  const uniform = Uint32Array.from(uniforms, (size) => evaluate(size, variables)).buffer;
  return { code: prelude + code, buffers: [{ uniform }, ...bound] };
}

test.each<[string, Descriptor, Target, RegExp, Tuning?]>([
  ["in place", { op: "fft", shape: [3, 64], axes: [1], inPlace: true }, "compat", /storageBarrier/],
  ["Rader", PRIME, "compat", /fft_indices/, insistOn(/Rader/, 1, PRIME, "compat")],
  ["Bluestein", PRIME, "compat", /Bluestein/, insistOn(/Bluestein/, 1, PRIME, "compat")],
  ["real", { op: "rfft", shape: [128] }, "compat", /fft_exchange/],
  ["real and in place", { op: "irfft", shape: [2, 31], axes: [1], s: [60], inPlace: true }, "compat", /fft_exchange/],
  ["cosine", { op: "dct", shape: [10, 12] }, "compat", /fft_exchange/],
  ["convolution", { op: "convolve", shape: [50], kernelShape: [15], complex: true }, "compat", /fft_exchange/],
  ["several rounds", { op: "fft", shape: [120] }, CRAMPED, /in \d+ rounds/],
  ["halved", LONG, "compat", /in 2 rounds/, HALVED],
  ["f64", { op: "fft", shape: [20], precision: "f64" }, "compat", /atomicMax/],
  ["limbs", { op: "fft", shape: [40], precision: "f64", accuracy: "full" }, CRAMPED, /in \d+ rounds/],
])("%s: no race, until the barriers are removed", (_, descriptor, target, feature, tuning) => {
  const { code, buffers } = kernelOf(compile(descriptor, { target, tuning }));
  expect(code).toMatch(feature);
  expect(racesIn(code, buffers)).toEqual([]);
  expect(racesIn(code.replace(/\w+Barrier\(\);/g, ""), buffers)).not.toEqual([]);
});

test.for<[GpuName, Descriptor]>([
  ["mali", { op: "rfft", shape: [240] }],
  ["adreno", PRIME],
  ["apple", { op: "dct", shape: [10, 12], inPlace: true }],
])("the plan for %s, which spares registers, has no race", ([gpu, descriptor]) => {
  const { code, buffers } = kernelOf(compile(descriptor, { target: "compat", gpu }));
  expect(code).toMatch(/fft_exchange/);
  expect(racesIn(code, buffers)).toEqual([]);
  expect(racesIn(code.replace(/\w+Barrier\(\);/g, ""), buffers)).not.toEqual([]);
});

test("each barrier of an exchange is needed", () => {
  const { code, buffers } = kernelOf(compile({ op: "fft", shape: [64] }, { target: "compat" }));
  const barriers = [...code.matchAll(/workgroupBarrier\(\);/g)];
  expect(barriers.length).toBeGreaterThan(0);
  for (const { 0: text, index } of barriers)
    expect(racesIn(code.slice(0, index) + code.slice(index + text.length), buffers)).not.toEqual([]);
});

test("a workgroup's next tile waits for the last one's reads", () => {
  const descriptor = { op: "fft", shape: [40, 20], axes: [1] };
  const tuning = inFewWorkgroups(descriptor, "compat");
  const { code, buffers } = kernelOf(compile(descriptor, { target: "compat", gpu: "nvidia", tuning }));
  expect(racesIn(code, buffers)).toEqual([]);
  const [tile, main] = code.split("@compute");
  expect(racesIn(`${tile}@compute${main.replaceAll("workgroupBarrier();", "")}`, buffers)).not.toEqual([]);
});

test("a workgroup function may be called twice in a row", () => {
  const own = compileFunction({ op: "fft", shape: [64] }, { name: "step" });
  const code = `${own}
    @compute @workgroup_size(step_WORKGROUP_SIZE) fn main(@builtin(local_invocation_index) thread: u32) {
      var zeros: array<vec2f, step_INPUT_SLOTS>;
      step(thread, zeros);
      step(thread, zeros);
    }`;
  expect(racesIn(code, [])).toEqual([]);
  expect(racesIn(code.replace("workgroupBarrier();", ""), [])).not.toEqual([]);
});
