import type { AnyDescriptor } from "fftgen/compiler";

/** The first is shown at the start. A null size is timed with as much data as suits the device. */
export const PRESETS: Record<string, AnyDescriptor> = {
  Registration: {
    op: "pipeline",
    inputs: { frames: { shape: [null, 256, 256] }, image: { shape: [256, 256], constant: true } },
    source: `# How far has each frame moved from the image?
reference = conj(rfft2(image))
spectra = rfft2(frames)
cross = spectra * reference
surface = irfft2(cross / abs(cross))
shift = argmax(surface.reshape(-1, 256 * 256), axis=1)`,
    outputs: { shift: {} },
  },
  Envelope: {
    op: "pipeline",
    inputs: { x: { shape: [null, 1024] } },
    source: `# Two transforms, in one trip through memory
weights = 1 + sign(fftfreq(1024))
spectrum = fft(x)
analytic = ifft(weights * spectrum)
envelope = abs(analytic)`,
    outputs: { envelope: {} },
  },
  Denoiser: {
    op: "pipeline",
    inputs: { x: { shape: [null] }, noise: { shape: [] } },
    source: `frames = stft(x, frame=512, hop=128)
power = abs(frames) ** 2
gain = power / (power + noise)
y = istft(gain * frames, frame=512, hop=128)`,
    outputs: { y: {} },
  },
  "1024 points": { op: "fft", shape: [null, 1024] },
  "A prime": { op: "fft", shape: [null, 1021] },
  "A real image": { op: "rfft", shape: [1080, 1920] },
  "4-D doubles": { op: "fft", shape: [8, 8, 8, 8], precision: "f64" },
  "JPEG blocks": { op: "dct", shape: [null, 8, 8], norm: "ortho" },
  Convolution: { op: "convolve", shape: [null, 4000], kernelShape: [97] },
  "A WGSL hook": {
    op: "fft",
    shape: [null, 256],
    store:
      "@group(1) @binding(0) var<uniform> gain: f32; fn store(value: Complex, at: array<u32, 2>) -> Complex { return gain * value; }",
  },
};
