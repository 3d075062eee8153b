import * as v from "valibot";
import { DescriptorError, LimitError } from "../../../runtime/errors.ts";
import { LIMITS } from "../../descriptor/limits.ts";
import { parseOptions } from "../../descriptor/options.ts";
import { lastPassing } from "../../math/bisection.ts";
import { range } from "../../math/number-theory.ts";
import { positiveInteger } from "./arguments.ts";
import { rfftfreq } from "./spectrum.ts";

export interface MelOptions {
  sampleRate: number;
  /** The length of the transform: an STFT's `fftLength`, if it has one. */
  frame: number;
  bands: number;
  /** The lowest and highest frequencies in Hz. Default: 0, or 20 for `kaldi`, and half the sample rate. */
  low?: number;
  high?: number;
  /**
   * Slaney's scale is linear below 1 kHz; HTK's is logarithmic throughout. Kaldi's is HTK's, with triangles whose sides
   * are straight in mels rather than in Hz. Default: `slaney`.
   */
  scale?: "slaney" | "htk" | "kaldi";
  /** Whether each triangle is divided by half its width in Hz, for unit area. Default: true, except for `kaldi`. */
  normalize?: boolean;
}

const hertz = v.pipe(v.number(), v.finite(), v.minValue(0));
const melSchema = v.strictObject({
  sampleRate: hertz,
  frame: positiveInteger,
  bands: positiveInteger,
  low: v.optional(hertz),
  high: v.optional(hertz),
  scale: v.optional(v.picklist(["slaney", "htk", "kaldi"])),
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

const KALDI_LOW = 20;
/** In bins. One that is this close to a band's edge lies on it, but for rounding, and has no weight. */
const ON_THE_EDGE = 1e-9;

/** `edgesOf` gives, for a number of bands, the frequencies where they begin, peak and end. */
function refuseEmptyBand({ sampleRate, frame, bands }: MelOptions, edgesOf: (bands: number) => number[]): void {
  const firstEmpty = (count: number): number => {
    const inBins = edgesOf(count).map((hz) => (hz * frame) / sampleRate);
    return range(count).findIndex(
      (band) => Math.floor(inBins[band] + ON_THE_EDGE) + 1 > inBins[band + 2] - ON_THE_EDGE,
    );
  };
  const band = firstEmpty(bands);
  if (band < 0) return;
  const edges = edgesOf(bands);
  const [from, to, spacing] = [edges[band], edges[band + 2], sampleRate / frame].map((hz) => Number(hz.toPrecision(4)));
  const fewer = lastPassing(0, bands, (count) => firstEmpty(count) < 0);
  // The first band is the narrowest, and any band that is wider than the spacing holds a bin.
  const longer = 2 ** (Math.floor(Math.log2(sampleRate / (edges[2] - edges[0])) + ON_THE_EDGE) + 1);
  const cause = `Mel band ${band} is empty: it spans ${from} to ${to} Hz, but the bins lie ${spacing} Hz apart.`;
  const fix = fewer > 0 ? `Use ${fewer} bands` : "Move `low` and `high` apart";
  throw new DescriptorError(
    `${cause} ${fix}, or a \`frame\` of ${longer}, which an STFT can pad to with \`fftLength\`.`,
  );
}

/** A matrix for `output.filterbank`: one triangle per band, over the bins of a real transform. */
export function melFilterbank(options: MelOptions): number[][] {
  const given = parseOptions("melFilterbank", melSchema, options);
  const { sampleRate, frame, bands, high = sampleRate / 2, scale = "slaney" } = given;
  const isKaldi = scale === "kaldi";
  const { low = isKaldi ? KALDI_LOW : 0, normalize = !isKaldi } = given;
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
  const { toMel, toHz } = SCALES[isKaldi ? "htk" : scale];
  const edgesOf = (count: number): number[] =>
    range(count + 2).map((index) => toHz(toMel(low) + ((toMel(high) - toMel(low)) * index) / (count + 1)));
  refuseEmptyBand(given, edgesOf);

  const edges = edgesOf(bands);
  const onSlopeAxis = (hz: number): number => (isKaldi ? toMel(hz) : hz);
  const bins = [...rfftfreq(frame, 1 / sampleRate)].map(onSlopeAxis);
  return range(bands).map((band) => {
    const [left, peak, right] = edges.slice(band, band + 3).map(onSlopeAxis);
    const height = normalize ? 2 / (edges[band + 2] - edges[band]) : 1;
    return bins.map((at) => height * Math.max(0, Math.min((at - left) / (peak - left), (right - at) / (right - peak))));
  });
}
