/**
 * The build replaces this file's declarations with WebGPU's global types, for projects that have none:
 * see `compiler/tools/build/webgpu-types.ts`.
 */
export {};
