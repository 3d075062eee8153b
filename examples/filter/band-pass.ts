import { plan } from "fftgen";
import type { Device } from "../shared/device.ts";

/** The picture is a constant, so its spectrum is computed once, and a slider's move costs only the way back. */
export const planBandPass = (device: Device, { width, height }: ImageData) =>
  plan(device, {
    op: "pipeline",
    inputs: {
      // The strides pick three planes of colour out of interleaved RGBA.
      picture: { shape: [3, height, width], type: "u8", strides: [1, 4 * width, 4], constant: true },
      low: { shape: [] },
      high: { shape: [] },
    },
    source: `
      _, height, width = picture.shape
      cycles = max(height, width) * hypot(fftfreq(height)[:, None], rfftfreq(width))
      below = lambda edge: 0.5 + 0.5 * tanh(5 - 5 * cycles / edge)  # soft, or the picture would ring
      gain = below(high) * where(low > 0, 1 - below(maximum(low, 1)), 1)

      spectrum = rfft2(picture)
      filtered = irfft2(gain * spectrum, s=(height, width)) + where(low > 0, 128, 0)

      # For the eye: the power of all colours, and the half that rfft2 leaves out
      half = (22 + 18 * gain) * log10(1 + 10 * sum(abs(spectrum) ** 2, axis=0) / height / width)
      shade = fftshift(concatenate([roll(half[::-1, :0:-1], 1, axis=0), half], axis=1), axes=0)`,
    outputs: { filtered: { type: "u8", strides: [1, 4 * width, 4] }, shade: { type: "u8" } },
  });

export type BandPass = Awaited<ReturnType<typeof planBandPass>>;
