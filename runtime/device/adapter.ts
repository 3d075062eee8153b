/**
 * What a user's device tells of its adapter. Deno 2.9 aborts the process if `adapterInfo` is read after the adapter was
 * garbage-collected, and only the user could prevent that, so there nothing is known.
 */
export const adapterInfoOf = (device: GPUDevice): Partial<GPUAdapterInfo> =>
  (!("Deno" in globalThis) && device.adapterInfo) || {};
