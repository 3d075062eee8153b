/** Tessendorf's ocean: a random spectrum whose waves each turn at their own rate. */
import { type Program, plan } from "fftgen";
import { DataTexture, DataUtils, ExternalTexture, HalfFloatType, RGFormat, type Texture } from "three/webgpu";

const SIZE = 256;
/** The side of the patch that repeats, in metres. */
export const PATCH = 220;

const INPUTS = {
  noise: { shape: [SIZE, SIZE], complex: true, constant: true },
  wind: { shape: [] },
  time: { shape: [] },
} as const;

const SOURCE = `
  kx = 2 * pi * fftfreq(${SIZE}, ${PATCH} / ${SIZE})
  kz = kx[:, None]
  k = maximum(hypot(kx, kz), 1e-3)

  # Phillips' spectrum, at this time
  downwind = 0.15 + 0.85 * maximum(0, (-0.4 * kx - 0.9 * kz) / k) ** 2
  size = (k < kx.max()) * sqrt(0.002 * downwind) * kx[1] / k**2
  waves = noise * size * exp(-48 / (k * wind**2) ** 2 + 1j * sqrt(9.81 * k) * time)
  waves = waves + conj(roll(flip(waves), 1, axis=(0, 1)))

  # Each complex transform carries two real fields
  height = ifft2(waves * (1 + 1j * k), norm="forward")  # and how tightly the surface bunches up
  sideways = ifft2(waves * (1j * kx - kz) / k, norm="forward")
  slopes = ifft2(waves * (1j * kx - kz), norm="forward")`;

const FIELDS = ["height", "sideways", "slopes"] as const;

const noise = Float32Array.from(
  { length: 2 * SIZE * SIZE },
  () => Math.sqrt(-Math.log(1 - Math.random())) * Math.cos(2 * Math.PI * Math.random()),
);

export interface Waves {
  program: Program;
  /** Of the height, the sideways motion and the slopes. */
  textures: Texture[];
  update(weather: { wind: number; time: number }): Promise<void>;
}

/** The transforms store straight to textures on the device that three.js draws with. */
export async function wavesOnGpu(device: GPUDevice): Promise<Waves> {
  const stored = { texture: { format: "rgba16float" } } as const;
  const ocean = await plan(device, {
    op: "pipeline",
    inputs: INPUTS,
    source: SOURCE,
    outputs: { height: stored, sideways: stored, slopes: stored },
  });
  await ocean.setConstants({ noise });
  const usage = GPUTextureUsage.STORAGE_BINDING | GPUTextureUsage.TEXTURE_BINDING;
  const [height, sideways, slopes] = FIELDS.map(() =>
    device.createTexture({ size: [SIZE, SIZE], format: "rgba16float", usage }),
  );
  const bound = ocean.bind({ inputs: { wind: 1, time: 0 }, outputs: { height, sideways, slopes } });
  return {
    program: ocean.program,
    textures: [height, sideways, slopes].map((texture) => new ExternalTexture(texture)),
    async update(weather) {
      bound.set(weather);
      const encoder = device.createCommandEncoder();
      bound.encode(encoder);
      device.queue.submit([encoder.finish()]);
    },
  };
}

/** The same source gives arrays, which are uploaded as halves, since not every WebGL can filter floats. */
export async function wavesOnCpu(): Promise<Waves> {
  const ocean = await plan("cpu", {
    op: "pipeline",
    inputs: INPUTS,
    source: SOURCE,
    outputs: { height: {}, sideways: {}, slopes: {} },
  });
  await ocean.setConstants({ noise });
  const fields = FIELDS.map((name) => {
    const halves = new Uint16Array(2 * SIZE * SIZE);
    return { name, halves, texture: new DataTexture(halves, SIZE, SIZE, RGFormat, HalfFloatType) };
  });
  return {
    program: ocean.program,
    textures: fields.map(({ texture }) => texture),
    async update(weather) {
      const results = await ocean.run(weather);
      for (const { name, halves, texture } of fields) {
        const { data } = results[name];
        for (let at = 0; at < data.length; at++) halves[at] = DataUtils.toHalfFloat(data[at]);
        texture.needsUpdate = true;
      }
    },
  };
}
