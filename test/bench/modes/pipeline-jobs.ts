/** The pipelines that the benchmark times. Each source leaves its result in `y`. */
import type { PipelineDescriptor } from "../../../compiler/descriptor/pipeline-schema.ts";

export interface PipelineJob extends Pick<PipelineDescriptor, "inputs" | "source"> {
  group: string;
  name: string;
  /** The most that one run may take on the `desktop` target. */
  dispatches?: number;
  /** On an NVIDIA H100 80GB HBM3, in copies of 256 MiB. */
  h100?: {
    /** The most that the default plan may take. */
    target: number;
    /** What the job's transforms alone took in cuFFT when it was listed. */
    cufft: number;
  };
}

export const PIPELINE_JOBS: PipelineJob[] = [
  {
    group: "targeted",
    name: "envelope",
    dispatches: 1,
    h100: { target: 1.7, cufft: 3.02 },
    inputs: { x: { shape: [16384, 4096] } },
    source: "y = abs(hilbert(x))",
  },
  {
    group: "targeted",
    name: "autocorrelation",
    dispatches: 1,
    h100: { target: 2.2, cufft: 4.01 },
    inputs: { x: { shape: [32768, 2048] } },
    source: "y = irfft(abs(rfft(x, 4096)) ** 2)[:, :2048]",
  },
  {
    group: "targeted",
    name: "resample",
    dispatches: 1,
    h100: { target: 1.0, cufft: 2.82 },
    inputs: { x: { shape: [15216, 4410] } },
    source: "y = irfft(rfft(x)[:, :801], 1600)",
  },
  {
    group: "targeted",
    name: "welch",
    dispatches: 2,
    h100: { target: 1.2, cufft: 1.99 },
    inputs: { x: { shape: [16, 4194304] } },
    source: `
      frames = sliding_window_view(x, 1024, axis=1)[:, ::512]
      centred = frames - mean(frames, axis=2, keepdims=True)
      y = mean(abs(rfft(centred * get_window('hann', 1024))) ** 2, axis=1)`,
  },
  {
    group: "targeted",
    name: "spectral_gate",
    dispatches: 1,
    h100: { target: 5.0, cufft: 7.95 },
    inputs: { x: { shape: [16, 4194304] }, noise: { shape: [1025] } },
    source: `
      z = stft(x, frame=2048, hop=512)
      y = istft(z * maximum(1 - noise / abs(z), 0), frame=2048, hop=512)`,
  },
  {
    group: "targeted",
    name: "gated_convolution",
    dispatches: 1,
    h100: { target: 2.9, cufft: 3.97 },
    inputs: {
      u: { shape: [21, 768, 4096] },
      before: { shape: [21, 768, 4096] },
      after: { shape: [21, 768, 4096] },
      kernel: { shape: [768, 4096], constant: true },
    },
    source: "y = irfft(rfft(u * before, 8192) * rfft(kernel, 8192))[..., :4096] * after",
  },
  {
    group: "targeted",
    name: "fourier_layer",
    dispatches: 5,
    h100: { target: 1.5, cufft: 4.54 },
    inputs: { x: { shape: [16, 16, 512, 512] }, weights: { shape: [16, 16, 32, 16], complex: true, constant: true } },
    source: `
      z = rfft2(x)
      low = einsum('biyx,ioyx->boyx', concatenate([z[..., :16, :16], z[..., -16:, :16]], axis=2), weights)
      y = irfft2(concatenate([low[..., :16, :], zeros((len(x), 16, 480, 16)), low[..., 16:, :]], axis=2), s=(512, 512))`,
  },
  {
    group: "targeted",
    name: "range_doppler",
    dispatches: 2,
    h100: { target: 2.0, cufft: 3.05 },
    inputs: { x: { shape: [32, 256, 4096], complex: true }, chirp: { shape: [4096], complex: true, constant: true } },
    source: `
      pulses = ifft(fft(x) * chirp) * get_window('hann', 256)[:, None]
      y = abs(fftshift(fft(pulses, axis=1), axes=1)) ** 2`,
  },
  {
    group: "targeted",
    name: "registration",
    dispatches: 5,
    h100: { target: 4.6, cufft: 6.75 },
    inputs: { a: { shape: [64, 1024, 1024] }, b: { shape: [64, 1024, 1024] } },
    source: `
      cross = rfft2(a) * conj(rfft2(b))
      y = argmax(irfft2(cross / abs(cross)).reshape(-1, 1024 * 1024), axis=1)`,
  },
  {
    group: "targeted",
    name: "richardson_lucy",
    dispatches: 5,
    h100: { target: 6.9, cufft: 9.01 },
    inputs: {
      guess: { shape: [64, 1024, 1024] },
      seen: { shape: [64, 1024, 1024] },
      psf: { shape: [1024, 1024], constant: true },
    },
    source: `
      blur = rfft2(psf)
      y = guess * irfft2(rfft2(seen / irfft2(rfft2(guess) * blur)) * conj(blur))`,
  },
  {
    group: "targeted",
    name: "split_step",
    dispatches: 17,
    h100: { target: 19.5, cufft: 33.57 },
    inputs: { psi: { shape: [32, 1024, 1024], complex: true }, phase: { shape: [1024, 1024], constant: true } },
    source: `
      y = psi
      for step in range(8):
          y = ifft2(fft2(y * exp(-0.01j * abs(y) ** 2)) * exp(1j * phase))`,
  },
  {
    group: "targeted",
    name: "vorticity",
    dispatches: 3,
    h100: { target: 6.9, cufft: 11.25 },
    inputs: { w: { shape: [64, 1024, 513], complex: true } },
    source: `
      ky = fftfreq(1024, 1 / 1024)[:, None]
      kx = rfftfreq(1024, 1 / 1024)
      psi = w / maximum(kx ** 2 + ky ** 2, 1)
      advection = irfft2(1j * ky * psi) * irfft2(1j * kx * w) - irfft2(1j * kx * psi) * irfft2(1j * ky * w)
      y = rfft2(advection) * ((kx < 341) & (abs(ky) < 341))`,
  },
  {
    group: "other",
    name: "mri_coils",
    inputs: {
      kspace: { shape: [20, 16, 320, 320], complex: true },
      maps: { shape: [16, 320, 320], complex: true, constant: true },
    },
    source: `
      images = fftshift(ifft2(ifftshift(kspace, axes=(-2, -1)), norm='ortho'), axes=(-2, -1))
      y = abs(sum(conj(maps) * images, axis=1)) / sum(abs(maps) ** 2, axis=0)`,
  },
  {
    group: "other",
    name: "poisson",
    inputs: { rho: { shape: [9, 192, 192, 192] } },
    source: `
      n = rho.shape[-1]
      k = 2 * pi * fftfreq(n)
      kz, ky, kx = meshgrid(k, k, 2 * pi * rfftfreq(n), indexing='ij')
      k2 = kx ** 2 + ky ** 2 + kz ** 2
      k2[0, 0, 0] = 1
      phi = -rfftn(rho, axes=(1, 2, 3)) / k2
      phi[:, 0, 0, 0] = 0
      y = irfftn(phi, s=(n, n, n), axes=(1, 2, 3))`,
  },
  {
    group: "other",
    name: "angular_spectrum",
    inputs: { field: { shape: [16, 1080, 1920], complex: true } },
    source: `
      wavelength, pitch, distance = 532e-9, 8e-6, 0.05
      fy = fftfreq(1080, pitch)[:, None]
      fx = fftfreq(1920, pitch)
      transfer = exp(2j * pi * distance * sqrt(1 / wavelength ** 2 - fx ** 2 - fy ** 2))
      y = abs(ifft2(fft2(field) * transfer)) ** 2`,
  },
  {
    group: "other",
    name: "mfcc",
    inputs: { audio: { shape: [416, 160000] }, mel: { shape: [40, 257], constant: true } },
    source: `
      emphasised = audio[:, 1:] - 0.97 * audio[:, :-1]
      frames = sliding_window_view(emphasised, 400, axis=1)[:, ::160] * get_window('hamming', 400)
      power = abs(rfft(frames, 512)) ** 2 / 512
      y = dct(log(power @ mel.T + 1e-10), norm='ortho')[..., :13]`,
  },
  {
    group: "other",
    name: "gcc_phat",
    inputs: { left: { shape: [13980, 4800] }, right: { shape: [13980, 4800] } },
    source: `
      n, reach = 9600, 48
      cross = rfft(left, n) * conj(rfft(right, n))
      cc = irfft(cross / (abs(cross) + 1e-12), n)
      y = argmax(concatenate([cc[:, -reach:], cc[:, :reach + 1]], axis=1), axis=1) - reach`,
  },
  {
    group: "other",
    name: "kuramoto_sivashinsky",
    inputs: { u: { shape: [43690, 1536] } },
    source: `
      dt = 0.05
      k = 2 * pi * rfftfreq(1536, 400 / 1536)
      decay = exp(dt * (k ** 2 - k ** 4))
      def advection(u):
          return -0.5j * k * rfft(u ** 2) * (k < 2 / 3 * k[-1])
      v, first = rfft(u), advection(u)
      second = advection(irfft(decay * (v + dt * first)))
      y = irfft(decay * (v + dt / 2 * first) + dt / 2 * second)`,
  },
];

const ROUND_LENGTHS = [256, 384, 400, 512, 640, 720, 768, 960, 1000, 1024, 1280, 1536, 2048];

/** Everyday kinds of job at seeded sizes, each with 256 MiB in its first input. */
export function randomPipelineJobs(count: number, random: () => number): PipelineJob[] {
  const length = () => ROUND_LENGTHS[Math.floor(random() * ROUND_LENGTHS.length)];
  const batched = (sizes: number[], complex = false) => ({
    shape: [Math.floor(2 ** 26 / sizes.reduce((a, b) => a * b, complex ? 2 : 1)), ...sizes],
    complex,
  });
  const kinds = {
    whiten: (n) => [{ x: batched([3 * n]) }, "z = rfft(x)\ny = irfft(z / abs(z))"],
    filter: (n, m) => [
      { x: batched([n, m], true), k: { shape: [n, m], complex: true, constant: true } },
      "y = ifft2(fft2(x) * k)",
    ],
    match: (n, m) => [{ a: batched([n, m]), b: batched([n, m]) }, "y = irfft2(rfft2(a) * conj(rfft2(b)))"],
    average: (n) => [{ x: batched([2 ** 21]) }, `y = mean(abs(stft(x, frame=${n}, hop=${n / 2})) ** 2, axis=1)`],
    compress: (n) => [
      { x: batched([2 ** 21]) },
      `z = stft(x, frame=${n}, hop=${n / 2})\ny = istft(z / (1 + abs(z)), frame=${n}, hop=${n / 2})`,
    ],
    decimate: (n) => [{ x: batched([4 * n]) }, `y = irfft(rfft(x)[:, :${n / 2 + 1}])`],
  };
  return Array.from({ length: count }, (_, index) => {
    const [kind, make] = Object.entries(kinds)[index % Object.keys(kinds).length];
    const sizes = [length(), length()].slice(0, make.length);
    const [inputs, source] = make(...sizes);
    return { group: "random", name: `${kind} ${sizes.join("x")}`, inputs, source };
  });
}
