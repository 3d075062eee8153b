import { cpus } from "node:os";
import { adapterName } from "../../api/timing.ts";
import type { TargetName } from "../../descriptor/target.ts";
import { requestDevice } from "../dawn.ts";
import { UsageError } from "./command.ts";

const GPU_FLAGS = ["target", "gpu", "tuning", "arithmetic", "hooks"] as const;

type DeviceFlags = { device?: "cpu" | "gpu" } & { [Flag in (typeof GPU_FLAGS)[number]]?: unknown };

/** What `--device` says. A flag that only a GPU has says "gpu". */
export function deviceNameOf(args: DeviceFlags): DeviceFlags["device"] {
  const flag = GPU_FLAGS.find((name) => args[name] !== undefined);
  if (flag && args.device === "cpu") throw new UsageError(`--${flag} is for a GPU, but --device is cpu. Keep one.`);
  return flag ? "gpu" : args.device;
}

export const deviceLabel = (device: GPUDevice | "cpu"): string =>
  device === "cpu" ? `CPU, ${cpus()[0]?.model ?? process.arch}` : adapterName(device);

/** Opens the device only when it is first asked for. */
export function deviceFor(target: TargetName | undefined): { open(): Promise<GPUDevice> } & Disposable {
  let device: GPUDevice | undefined;
  return {
    async open() {
      device ??= await requestDevice({ target });
      return device;
    },
    [Symbol.dispose]: () => device?.destroy(),
  };
}
