/** `fftgen/node`: what needs Node. */
export type { SoftwareName } from "./adapters.ts";
export { type DeviceOptions, requestDevice } from "./dawn.ts";
