import type { TargetName } from "../../descriptor/target.ts";
import { requestDevice } from "../dawn.ts";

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
