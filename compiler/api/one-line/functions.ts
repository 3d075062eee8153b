/** The one-line functions of `fftgen`. Those of `scipy.fft` have its names and defaults. */
import type { NdArray, Signal } from "../arrays/signal.ts";
import * as convolution from "../scipy/convolution.ts";
import type { Evaluated } from "../scipy/evaluate.ts";
import * as pipeline from "../scipy/evaluate.ts";
import * as shortTime from "../scipy/short-time.ts";
import * as chirpZ from "../scipy/signal/chirp-z.ts";
import * as samples from "../scipy/signal/samples.ts";
import * as spectra from "../scipy/signal/spectra.ts";
import * as transforms from "../scipy/transforms.ts";
import { promised } from "./promised.ts";
import type { Resample } from "./signatures.ts";

export type Transform<Given> = (signal: Signal, options?: Given) => Promise<NdArray>;

export const fft = /* @__PURE__ */ promised(transforms.fft);
export const fft2 = /* @__PURE__ */ promised(transforms.fft2);
export const fftn = /* @__PURE__ */ promised(transforms.fftn);
export const ifft = /* @__PURE__ */ promised(transforms.ifft);
export const ifft2 = /* @__PURE__ */ promised(transforms.ifft2);
export const ifftn = /* @__PURE__ */ promised(transforms.ifftn);
export const rfft = /* @__PURE__ */ promised(transforms.rfft);
export const rfft2 = /* @__PURE__ */ promised(transforms.rfft2);
export const rfftn = /* @__PURE__ */ promised(transforms.rfftn);
export const irfft = /* @__PURE__ */ promised(transforms.irfft);
export const irfft2 = /* @__PURE__ */ promised(transforms.irfft2);
export const irfftn = /* @__PURE__ */ promised(transforms.irfftn);
export const hfft = /* @__PURE__ */ promised(transforms.hfft);
export const hfft2 = /* @__PURE__ */ promised(transforms.hfft2);
export const hfftn = /* @__PURE__ */ promised(transforms.hfftn);
export const ihfft = /* @__PURE__ */ promised(transforms.ihfft);
export const ihfft2 = /* @__PURE__ */ promised(transforms.ihfft2);
export const ihfftn = /* @__PURE__ */ promised(transforms.ihfftn);
export const dct = /* @__PURE__ */ promised(transforms.dct);
export const dctn = /* @__PURE__ */ promised(transforms.dctn);
export const idct = /* @__PURE__ */ promised(transforms.idct);
export const idctn = /* @__PURE__ */ promised(transforms.idctn);
export const dst = /* @__PURE__ */ promised(transforms.dst);
export const dstn = /* @__PURE__ */ promised(transforms.dstn);
export const idst = /* @__PURE__ */ promised(transforms.idst);
export const idstn = /* @__PURE__ */ promised(transforms.idstn);

/** As `scipy.signal.fftconvolve`. */
export const convolve = /* @__PURE__ */ promised(convolution.convolve);
/** As `scipy.signal.correlate`, with the `axes` of `fftconvolve`. */
export const correlate = /* @__PURE__ */ promised(convolution.correlate);
/** As `torch.stft`, laid out `[..., frames, bins]`. A complex signal gives all bins. */
export const stft = /* @__PURE__ */ promised(shortTime.stft);
/** As `torch.istft`. `frame` defaults to `fftLength`, or to the length with this many bins: even, if real. */
export const istft = /* @__PURE__ */ promised(shortTime.istft);

/** As `scipy.signal.czt`. */
export const czt = /* @__PURE__ */ promised(chirpZ.czt);
/** As `scipy.signal.zoom_fft`. `fn` is the range of frequencies, or its top if it starts at 0. */
export const zoom_fft = /* @__PURE__ */ promised(chirpZ.zoom_fft);
/** As `scipy.signal.detrend`, without breakpoints. */
export const detrend = /* @__PURE__ */ promised(samples.detrend);
/** As `scipy.signal.hilbert`: the analytic signal. */
export const hilbert = /* @__PURE__ */ promised(samples.hilbert);
/** As `scipy.signal.welch`. */
export const welch = /* @__PURE__ */ promised(spectra.welch);
/** As `scipy.signal.periodogram`. */
export const periodogram = /* @__PURE__ */ promised(spectra.periodogram);
/** As `scipy.signal.csd`. */
export const csd = /* @__PURE__ */ promised(spectra.csd);
/** As `scipy.signal.coherence`. */
export const coherence = /* @__PURE__ */ promised(spectra.coherence);
/** As `scipy.signal.resample`. */
export const resample = /* @__PURE__ */ promised(samples.resample) as Resample<"promised">;

/**
 * Runs a few lines of NumPy on the named arrays and numbers, and gives the value of the last. A tuple gives a list: say
 * so with `evaluate<Evaluated[]>(...)`.
 */
export const evaluate = /* @__PURE__ */ promised(pipeline.evaluate) as <
  Result extends Evaluated | Evaluated[] = Evaluated,
>(
  source: string,
  values?: Record<string, Signal>,
  options?: pipeline.EvaluateOptions,
) => Promise<Result>;
