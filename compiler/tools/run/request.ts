/** What a run of a plain op and a run of a pipeline have in common. */

import type { Precision } from "../../../runtime/program.ts";
import type { GpuName } from "../../descriptor/gpu.ts";
import type { OutputFormat, Target } from "../files/arrays/destinations.ts";
import { nativeEncoding } from "../files/arrays/encodings.ts";
import type { ReadingFlags } from "../files/arrays/open-array.ts";
import type { Provenance, Result } from "../files/arrays/result.ts";
import type { StoredArray } from "../files/arrays/stored-array.ts";

export interface RunRequest {
  /** The descriptor, less what the files give. */
  fields: Record<string, unknown>;
  reading?: ReadingFlags;
  /** Of standard output. */
  outFormat?: OutputFormat;
  /** Overrides the files' own. */
  sampleRate?: number;
  blockBytes?: number;
  /** Default: the GPU if it is hardware and the job repays its start-up, and otherwise the CPU. */
  device?: "cpu" | "gpu";
  /** The family to plan for, if not the adapter's own. */
  gpu?: GpuName;
  /** Not called for a mistake that shows in the descriptor or the files, nor for an empty array. */
  openDevice(): Promise<GPUDevice>;
  /** `inputBytes` is the size of the decoded inputs. */
  progress?(fraction: number, inputBytes: number): void;
}

export interface RunReport {
  written: Target[];
  /** What a reader left out, and what a format or a plot could not show. */
  warnings: string[];
}

/** Half precision is widened to single. */
export function resultOf(
  name: string,
  shape: number[],
  precision: Precision,
  { complex, integer }: { complex: boolean; integer?: boolean },
): Result {
  const encoding = integer ? nativeEncoding("i", 4) : nativeEncoding("f", precision === "f64" ? 8 : 4);
  return { name, shape, complex, encoding };
}

export function provenanceOf({ sampleRate }: RunRequest, inputs: StoredArray[]): Provenance {
  const rates = new Set(inputs.flatMap((input) => input.sampleRate ?? []));
  const multichannel = inputs.find(({ kind, shape }) => kind === "recording" && shape.length === 2 && shape[0] > 1);
  const numbered = (channels: number): string[] => Array.from({ length: channels }, (_, index) => `${index + 1}`);
  return {
    sampleRate: sampleRate ?? (rates.size === 1 ? [...rates][0] : undefined),
    channelNames: multichannel && (multichannel.channelNames ?? numbered(multichannel.shape[0])),
    isDeepImage: inputs.some(({ kind, encoding }) => kind === "image" && encoding.bytes > 1),
  };
}

export function progressOf({ progress }: RunRequest, inputs: StoredArray[]): (fraction: number) => void {
  const bytes = inputs.reduce((sum, { file }) => sum + file.size, 0);
  return (fraction) => progress?.(fraction, bytes);
}

export const warningsOf = (inputs: StoredArray[]): string[] => inputs.flatMap(({ warnings = [] }) => warnings);
