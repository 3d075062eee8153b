import { requestDevice } from "fftgen/node";
import { expect, test } from "vitest";
import { TARGETS } from "../../compiler/descriptor/target.ts";
import { hasSoftware, testDevice } from "../support/device.ts";
import { nodeOutput } from "../support/program.ts";

const runScript = (body, env = {}) =>
  nodeOutput(["--expose-gc", "--input-type=module", "-e", `import { requestDevice } from "fftgen/node"; ${body}`], {
    env,
  });

test("a named target gets exactly its limits", async () => {
  for (const target of ["portable", "compat"] as const) {
    const { limits, features } = await testDevice(target);
    for (const [name, value] of Object.entries(TARGETS[target])) expect(limits[name], name).toBe(value);
    expect(features.has("core-features-and-limits")).toBe(target === "portable");
  }
});

test("by default a device has more than the default limits", async () => {
  const { limits } = await testDevice();
  expect(limits.maxComputeWorkgroupStorageSize).toBeGreaterThan(TARGETS.portable.maxComputeWorkgroupStorageSize);
});

test.runIf(hasSoftware("swiftshader") && hasSoftware("lavapipe"))("two software adapters open at once", async () => {
  const before = { ...process.env };
  const devices = await Promise.all([testDevice("own", "swiftshader"), testDevice("own", "lavapipe")]);
  expect(devices[0].adapterInfo.device).toMatch(/swiftshader/i);
  expect(devices[1].adapterInfo.device).toMatch(/llvmpipe/i);
  expect({ ...process.env }).toEqual(before);
});

test("an unknown choice is named", async () => {
  await expect(requestDevice({ target: "phone" })).rejects.toThrow(/"phone".*desktop, portable, compat/);
  await expect(requestDevice({ software: "warp" })).rejects.toThrow(/"warp".*lavapipe, swiftshader/);
  await expect(requestDevice({ software: null })).rejects.toThrow(/null.*lavapipe, swiftshader/);
  await expect(requestDevice({ powerPreference: "low-power" })).rejects.toThrow(/`powerPreference` is not an option/);
});

test("a device survives garbage collection, and the process exits by itself", async () => {
  const stdout = await runScript(`
    globalThis.device = await requestDevice();
    for (let i = 0; i < 3; i++) { gc(); await device.queue.onSubmittedWorkDone(); }
    console.log("done");`);
  expect(stdout).toBe("done\n");
});

test.runIf(process.platform === "linux")("with no driver, the error says what to install", async () => {
  const env = { VK_DRIVER_FILES: "/missing.json", VK_ICD_FILENAMES: "/missing.json", FFTGEN_ADAPTER: "" };
  const stdout = await runScript("await requestDevice().catch((error) => console.log(String(error)));", env);
  expect(stdout).toMatch(/DeviceError: No WebGPU adapter.*mesa-lavapipe/);
});

test.each([
  ["ERR_DLOPEN_FAILED", /DeviceError: Dawn's addon did not load.*glibc 2.34/],
  ["MODULE_NOT_FOUND", /DeviceError: Dawn's addon did not load.*Install the package "webgpu"/],
])("an addon that fails with %s is explained", async (code, message) => {
  const stdout = await runScript(`
    process.dlopen = () => { throw Object.assign(new Error("No addon."), { code: "${code}" }); };
    await requestDevice().catch((error) => console.log(String(error)));`);
  expect(stdout).toMatch(message);
});
