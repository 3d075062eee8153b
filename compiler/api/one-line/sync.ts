/** `fftgen/sync`: the one-line functions without promises, on the CPU. */
import * as frontEnd from "../../pipeline/python/lower.ts";
import { provideFrontEnd } from "../../pipeline/python/prepare.ts";
import type { Signal } from "../arrays/signal.ts";
import * as convolution from "../scipy/convolution.ts";
import type { Evaluated } from "../scipy/evaluate.ts";
import * as pipeline from "../scipy/evaluate.ts";
import * as shortTime from "../scipy/short-time.ts";
import * as chirpZ from "../scipy/signal/chirp-z.ts";
import * as samples from "../scipy/signal/samples.ts";
import * as spectra from "../scipy/signal/spectra.ts";
import * as transforms from "../scipy/transforms.ts";
import { blocking } from "./blocking.ts";
import type { Resample } from "./signatures.ts";

export * from "./common.ts";

/** Only these functions bring the Python parser into a bundle. */
const blockingPipeline: typeof blocking = (call) =>
  blocking((...given) => {
    provideFrontEnd(frontEnd);
    return call(...given);
  });

export const fft = /* @__PURE__ */ blocking(transforms.fft);
export const fft2 = /* @__PURE__ */ blocking(transforms.fft2);
export const fftn = /* @__PURE__ */ blocking(transforms.fftn);
export const ifft = /* @__PURE__ */ blocking(transforms.ifft);
export const ifft2 = /* @__PURE__ */ blocking(transforms.ifft2);
export const ifftn = /* @__PURE__ */ blocking(transforms.ifftn);
export const rfft = /* @__PURE__ */ blocking(transforms.rfft);
export const rfft2 = /* @__PURE__ */ blocking(transforms.rfft2);
export const rfftn = /* @__PURE__ */ blocking(transforms.rfftn);
export const irfft = /* @__PURE__ */ blocking(transforms.irfft);
export const irfft2 = /* @__PURE__ */ blocking(transforms.irfft2);
export const irfftn = /* @__PURE__ */ blocking(transforms.irfftn);
export const hfft = /* @__PURE__ */ blocking(transforms.hfft);
export const hfft2 = /* @__PURE__ */ blocking(transforms.hfft2);
export const hfftn = /* @__PURE__ */ blocking(transforms.hfftn);
export const ihfft = /* @__PURE__ */ blocking(transforms.ihfft);
export const ihfft2 = /* @__PURE__ */ blocking(transforms.ihfft2);
export const ihfftn = /* @__PURE__ */ blocking(transforms.ihfftn);
export const dct = /* @__PURE__ */ blocking(transforms.dct);
export const dctn = /* @__PURE__ */ blocking(transforms.dctn);
export const idct = /* @__PURE__ */ blocking(transforms.idct);
export const idctn = /* @__PURE__ */ blocking(transforms.idctn);
export const dst = /* @__PURE__ */ blocking(transforms.dst);
export const dstn = /* @__PURE__ */ blocking(transforms.dstn);
export const idst = /* @__PURE__ */ blocking(transforms.idst);
export const idstn = /* @__PURE__ */ blocking(transforms.idstn);

export const convolve = /* @__PURE__ */ blocking(convolution.convolve);
export const correlate = /* @__PURE__ */ blocking(convolution.correlate);
export const stft = /* @__PURE__ */ blocking(shortTime.stft);
export const istft = /* @__PURE__ */ blocking(shortTime.istft);

export const czt = /* @__PURE__ */ blockingPipeline(chirpZ.czt);
export const zoom_fft = /* @__PURE__ */ blockingPipeline(chirpZ.zoom_fft);
export const detrend = /* @__PURE__ */ blockingPipeline(samples.detrend);
export const hilbert = /* @__PURE__ */ blockingPipeline(samples.hilbert);
export const welch = /* @__PURE__ */ blockingPipeline(spectra.welch);
export const periodogram = /* @__PURE__ */ blockingPipeline(spectra.periodogram);
export const csd = /* @__PURE__ */ blockingPipeline(spectra.csd);
export const coherence = /* @__PURE__ */ blockingPipeline(spectra.coherence);
export const resample = /* @__PURE__ */ blockingPipeline(samples.resample) as Resample<"blocking">;

export const evaluate = /* @__PURE__ */ blockingPipeline(pipeline.evaluate) as <
  Result extends Evaluated | Evaluated[] = Evaluated,
>(
  source: string,
  values?: Record<string, Signal>,
  options?: pipeline.EvaluateOptions & { device?: "cpu" },
) => Result;
