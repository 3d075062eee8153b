/**
 * The build replaces this file's declarations with WebGPU's global types, for projects that have none:
 * see `compiler/tools/webgpu-types.ts`.
 */
export {};
