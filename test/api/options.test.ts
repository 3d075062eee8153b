/** No entry point ignores an option, and only `undefined` means absent. */
import { expect, test } from "vitest";
import { f64Prelude, plan, timePlan, verify } from "../../compiler/api/index.ts";
import { compile, compileFunction, explain } from "../../compiler/index.ts";
import { testDevice } from "../support/device.ts";
import { error } from "../support/errors.ts";
import { bufferOf } from "../support/gpu.ts";

const device = await testDevice("portable");
const descriptor = { op: "fft", shape: [null, 4] } as const;
const fft = await plan(device, descriptor);
const [input, output] = [0, 1].map(() => bufferOf(device, new Float32Array(8)));
const bound = fft.bind({ input, output, batch: 1 });

const ENTRIES = {
  plan: [(options) => plan(device, descriptor, options), ["target", "tuning", "tune", "arithmetic"]],
  compile: [(options) => compile(descriptor, options), ["target", "tuning"]],
  explain: [(options) => explain(descriptor, options), ["target", "tuning"]],
  compileFunction: [(options) => compileFunction(descriptor, options), ["name"]],
  f64Prelude: [(options) => f64Prelude(device, options), ["arithmetic"]],
  verify: [(options) => verify(fft, options), ["hooks", "sample", "batch", "length", "resources"]],
  timePlan: [(options) => timePlan(fft, options), ["batch", "length", "resources"]],
};

test.each(Object.entries(ENTRIES))("%s refuses an unknown option, and what is no object", async (name, [call]) => {
  const refusal = (message) => error("DESCRIPTOR", new RegExp(message));
  await expect(async () => call({ norm: "ortho" })).rejects.toThrow(refusal(`\`norm\` is not an option of ${name}`));
  for (const options of [null, 0, "portable", []]) {
    await expect(async () => call(options)).rejects.toThrow(refusal(`${name} takes an object`));
  }
});

test.each(Object.entries(ENTRIES))("%s does not take 0, false, empty or null for absent", async (_, [call, names]) => {
  for (const name of names)
    for (const value of [0, false, "", null]) {
      await expect(async () => call({ [name]: value }), `${name}: ${value}`).rejects.toHaveProperty("code");
    }
});

test("a misspelt option is matched to the right one", () => {
  expect(() => compile(descriptor, { targets: "portable" })).toThrow(/Did you mean `target`/);
});

test("verify refuses sizes for a binding, which has its own, and what is no plan", async () => {
  await expect(verify(bound, { batch: 3 })).rejects.toThrow(/`batch` is not an option of verify for a binding/);
  await expect(verify(fft, { hooks: { laod() {} } })).rejects.toThrow(/Did you mean `hooks.load`/);
  await expect(verify(Promise.resolve(fft))).rejects.toThrow(error("BINDING", /Promise.*awaited/));
});
