import { describe, expect, test, vi } from "vitest";
import { plan } from "../../compiler/api/plan.ts";
import { requestDevice } from "../../compiler/tools/dawn.ts";
import { doubleSupport } from "../../compiler/wgsl/doubles.ts";
import { chooseArithmetic } from "../../runtime/device/arithmetic.ts";
import { DeviceError, PrecisionError } from "../../runtime/errors.ts";
import { hasSoftware, testDevice } from "../support/device.ts";
import { NO_GUARDS, withGuards } from "./guards.ts";

const withoutGuards = (...names: string[]) => withGuards(doubleSupport(), NO_GUARDS, ...names);

describe.runIf(hasSoftware("lavapipe"))("on lavapipe", () => {
  const lavapipe = () => testDevice("own", "lavapipe");

  test("the fastest arithmetic passes, and is tested once", async () => {
    const device = await lavapipe();
    const compiles = vi.spyOn(device, "createShaderModule");
    const choices = await Promise.all([1, 2, 3].map(() => chooseArithmetic(device, doubleSupport())));
    expect(choices.map(({ name }) => name)).toEqual(["fma", "fma", "fma"]);
    expect(compiles).toHaveBeenCalledTimes(1);
  });

  test("on a GPU, a plan's shader is compiled during the self-test, and only once", async () => {
    const device = await requestDevice({ software: "lavapipe" });
    Object.defineProperty(device, "adapterInfo", { value: { vendor: "", isFallbackAdapter: false } });
    const [compiles, submits] = [vi.spyOn(device, "createShaderModule"), vi.spyOn(device.queue, "submit")];
    (await plan(device, { op: "fft", shape: [4], precision: "f64" })).destroy();
    expect(compiles).toHaveBeenCalledTimes(2);
    expect(compiles.mock.invocationCallOrder[1]).toBeLessThan(submits.mock.invocationCallOrder[0]);
    device.destroy();
  });

  test("an arithmetic without its guards is rejected", async () => {
    const device = await lavapipe();
    expect((await chooseArithmetic(device, withoutGuards("fma"))).name).toBe("split");
    expect((await chooseArithmetic(device, withoutGuards("fma", "split"))).name).toBe("integer");
  });

  test("when none passes, the error says how each failed", async () => {
    const support = withoutGuards("fma", "split");
    support.arithmetics[3].prelude = "not WGSL";
    const choice = chooseArithmetic(await lavapipe(), support);
    await expect(choice).rejects.toThrow(PrecisionError);
    await expect(choice).rejects.toThrow(/"native" needs .*"fma" had a relative error of .*"integer" did not compile/);
  });

  test("a forced arithmetic must exist and pass", async () => {
    const device = await lavapipe();
    await expect(chooseArithmetic(device, doubleSupport(), "native")).rejects.toThrow(/shader-f64/);
    await expect(chooseArithmetic(device, doubleSupport(), "quad" as never)).rejects.toThrow(/"quad": use one of/);
    await expect(chooseArithmetic(device, withoutGuards("fma"), "fma")).rejects.toThrow(/error of/);
  });

  test("a lost device is not blamed on the arithmetic", async () => {
    const device = await requestDevice({ software: "lavapipe" });
    device.destroy();
    await expect(chooseArithmetic(device, doubleSupport())).rejects.toThrow(DeviceError);
  });
});

test.runIf(hasSoftware("swiftshader"))("SwiftShader, whose fma rounds twice, gets the split product", async () => {
  expect((await chooseArithmetic(await testDevice("own", "swiftshader"), doubleSupport())).name).toBe("split");
});
