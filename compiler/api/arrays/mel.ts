import * as v from "valibot";
import { DescriptorError, LimitError } from "../../../runtime/errors.ts";
import { LIMITS } from "../../descriptor/limits.ts";
import { parseOptions } from "../../descriptor/options.ts";
import { positiveInteger } from "./arguments.ts";
import { rfftfreq } from "./spectrum.ts";

export interface MelOptions {
  sampleRate: number;
  /** The length of the transform. */
  frame: number;
  bands: number;
  /** The lowest and highest frequencies in Hz. Default: 0 and half the sample rate. */
  low?: number;
  high?: number;
  /** Slaney's scale is linear below 1 kHz; HTK's is logarithmic throughout. Default: `slaney`. */
  scale?: "slaney" | "htk";
  /** Whether each triangle has unit area in Hz, rather than unit height. Default: true. */
  normalize?: boolean;
}

const hertz = v.pipe(v.number(), v.finite(), v.minValue(0));
const melSchema = v.strictObject({
  sampleRate: hertz,
  frame: positiveInteger,
  bands: positiveInteger,
  low: v.optional(hertz),
  high: v.optional(hertz),
  scale: v.optional(v.picklist(["slaney", "htk"])),
  normalize: v.optional(v.boolean()),
});

const SLANEY_HZ_PER_MEL = 200 / 3;
const SLANEY_LOG_STEP = Math.log(6.4) / 27;

const SCALES = {
  slaney: {
    toMel: (hz: number) => (hz < 1000 ? hz / SLANEY_HZ_PER_MEL : 15 + Math.log(hz / 1000) / SLANEY_LOG_STEP),
    toHz: (mel: number) => (mel < 15 ? mel * SLANEY_HZ_PER_MEL : 1000 * Math.exp((mel - 15) * SLANEY_LOG_STEP)),
  },
  htk: {
    toMel: (hz: number) => 2595 * Math.log10(1 + hz / 700),
    toHz: (mel: number) => 700 * (10 ** (mel / 2595) - 1),
  },
};

/** A matrix for `output.filterbank`: one triangle per band, over the bins of a real transform. */
export function melFilterbank(options: MelOptions): number[][] {
  const given = parseOptions("melFilterbank", melSchema, options);
  const { sampleRate, frame, bands, low = 0, high = sampleRate / 2, scale = "slaney", normalize = true } = given;
  if (low >= high || high > sampleRate / 2) {
    throw new DescriptorError(
      `low is ${low}, high ${high} and sampleRate ${sampleRate}: keep 0 <= low < high <= sampleRate / 2.`,
    );
  }
  if (bands * (Math.floor(frame / 2) + 1) > LIMITS.filterbankWeights) {
    throw new LimitError(
      `${bands} bands over a frame of ${frame} pass ${LIMITS.filterbankWeights} weights: use fewer.`,
    );
  }
  const { toMel, toHz } = SCALES[scale];
  const edge = (index: number): number => toHz(toMel(low) + ((toMel(high) - toMel(low)) * index) / (bands + 1));
  const bins = [...rfftfreq(frame, 1 / sampleRate)];
  return Array.from({ length: bands }, (_, band) => {
    const [left, peak, right] = [edge(band), edge(band + 1), edge(band + 2)];
    const height = normalize ? 2 / (right - left) : 1;
    return bins.map((hz) => height * Math.max(0, Math.min((hz - left) / (peak - left), (right - hz) / (right - peak))));
  });
}
