/** What `plan()` loads for f64, hooks, textures, tunings and pipelines. Import this file dynamically, and nowhere else. */
export { allExtensions } from "../../runtime/extensions/all.ts";
export { parsePipeline } from "../descriptor/parse-pipeline.ts";
export { computationOf } from "../pipeline/index.ts";
export { preparePipelines } from "../pipeline/python/prepare.ts";
export { writeGpuProgram } from "../program/gpu.ts";
