/** The file of the passes that `npm run calibrate` has timed. */
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";
import type { PassTiming } from "../../../compiler/api/tune/calibration.ts";

export const NVIDIA_TIMINGS = new URL("nvidia.json.br", import.meta.url);

export interface Timing extends PassTiming {
  /** Counts the runs of `npm run calibrate`. */
  run: number;
}

export const readTimings = (path: string | URL): Timing[] =>
  existsSync(path) ? JSON.parse(brotliDecompressSync(readFileSync(path)).toString()) : [];

export const writeTimings = (path: string | URL, timings: Timing[]): void =>
  writeFileSync(path, brotliCompressSync(JSON.stringify(timings), { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } }));
