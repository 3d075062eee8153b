import type { TargetName } from "../../descriptor/target.ts";
import { requestDevice } from "../dawn.ts";
import type { Arguments } from "./flags/schema-flags.ts";

/** Opens the device only when it is first asked for. */
export function deviceFor(args: Arguments): { open(): Promise<GPUDevice> } & Disposable {
  let device: GPUDevice | undefined;
  return {
    async open() {
      device ??= await requestDevice({ target: args.target as TargetName | undefined });
      return device;
    },
    [Symbol.dispose]: () => device?.destroy(),
  };
}
