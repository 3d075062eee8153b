import { type SoftwareName, softwareDrivers } from "../../compiler/tools/adapters.ts";
import { requestDevice } from "../../compiler/tools/dawn.ts";

export type TestTarget = "own" | "desktop" | "portable" | "compat";

const devices = new Map<string, Promise<GPUDevice>>();

/** A device that a test file shares, so do not destroy it. `FFTGEN_ADAPTER=swiftshader` moves every test there. */
export function testDevice(target: TestTarget = "own", software?: SoftwareName): Promise<GPUDevice> {
  const key = `${target} ${software}`;
  const device = devices.get(key) ?? requestDevice({ target: target === "own" ? undefined : target, software });
  devices.set(key, device);
  return device;
}

/** For `test.runIf`. Under CI a missing adapter fails its tests rather than skipping them. */
export const hasSoftware = (name: SoftwareName): boolean =>
  Boolean(process.env.FFTGEN_CI) || softwareDrivers().some((driver) => driver.name === name);
