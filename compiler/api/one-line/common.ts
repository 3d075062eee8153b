/** What both `fftgen` and `fftgen/sync` export: errors, helpers that need no plan, and the one-line functions' types. */
export * from "../../../runtime/errors.ts";
export { nextFastLength, prevFastLength } from "../../plan/fast-length.ts";
export { type MelOptions, melFilterbank } from "../arrays/mel.ts";
export type { NdArray, Signal } from "../arrays/signal.ts";
export { expandSpectrum, fftfreq, fftshift, ifftshift, rfftfreq } from "../arrays/spectrum.ts";
export type { ConvolveOptions } from "../scipy/convolution.ts";
export type { Evaluated, EvaluateOptions } from "../scipy/evaluate.ts";
export type { IstftOptions, StftOptions } from "../scipy/short-time.ts";
export type { CztOptions, ZoomFftOptions } from "../scipy/signal/chirp-z.ts";
export type { DetrendOptions, HilbertOptions, ResampleOptions } from "../scipy/signal/samples.ts";
export type { CoherenceOptions, PeriodogramOptions, Spectrum, WelchOptions } from "../scipy/signal/spectra.ts";
export { type GetWindowOptions, get_window, type SpelledWindow } from "../scipy/signal/windows.ts";
export type { AxesOptions, AxisOptions, NormOptions, TypeOption } from "../scipy/transforms.ts";
