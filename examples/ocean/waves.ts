/** Tessendorf's ocean: a random spectrum whose waves each turn at their own rate. */
import { plan } from "fftgen";
import { resultTexture, writableBuffer } from "../shared/painter.ts";

const SIZE = 256;
/** The side of the patch that repeats, in metres. */
export const PATCH = 220;

/** One complex transform carries two real fields, as its real and imaginary parts. */
const EVOLVE = /* wgsl */ `
struct Frame { time: f32, pair: u32 }
@group(1) @binding(0) var<storage> amplitudes: array<vec2f>;
@group(1) @binding(1) var<uniform> frame: Frame;

fn load(value: Complex, at: array<u32, 2>) -> Complex {
  let k = (vec2f(f32(at[1]), f32(at[0])) - ${SIZE} / 2) * 6.2831853 / ${PATCH};
  let size = max(length(k), 1e-6);
  let angle = 6.2831853 * fract(sqrt(9.81 * size) * frame.time / 6.2831853);
  let turn = Complex(cos(angle), sin(angle));
  let along = amplitudes[at[0] * ${SIZE} + at[1]];
  let against = amplitudes[(${SIZE} - at[0]) % ${SIZE} * ${SIZE} + (${SIZE} - at[1]) % ${SIZE}];
  let height = complex_mul(along, turn) + complex_conj(complex_mul(against, turn));
  // Height and how tightly the surface bunches up; the sideways motion in x and z; the slopes in x and z.
  var pairs = array(Complex(1, size), Complex(-k.y, k.x) / size, Complex(-k.y, k.x));
  return complex_mul(height, pairs[frame.pair]);
}`;

const noise = Float32Array.from(
  { length: 2 * SIZE * SIZE },
  () => Math.sqrt(-Math.log(1 - Math.random())) * Math.cos(2 * Math.PI * Math.random()),
);

/** Phillips' spectrum, with frequency zero in the middle. */
function spectrumFor(wind: number): Float32Array<ArrayBuffer> {
  const step = (2 * Math.PI) / PATCH;
  return noise.map((random, index) => {
    const [x, z] = [((index >> 1) % SIZE) - SIZE / 2, Math.floor(index / 2 / SIZE) - SIZE / 2];
    const radius = Math.hypot(x, z);
    if (radius === 0 || radius >= SIZE / 2) return 0;
    const k = step * radius;
    const downwind = 0.15 + 0.85 * Math.max(0, (-0.4 * x - 0.9 * z) / radius) ** 2;
    return random * step * Math.sqrt((0.002 * downwind * Math.exp(-((9.81 / (k * wind ** 2)) ** 2))) / k ** 4);
  });
}

export async function createWaves(device: GPUDevice) {
  const ifft = await plan(device, {
    op: "ifft",
    shape: [SIZE, SIZE],
    norm: "forward",
    input: { generated: true, shift: true },
    output: { texture: { format: "rgba16float" } },
    load: EVOLVE,
  });
  const amplitudes = writableBuffer(device, noise.byteLength);
  const fields = [0, 1, 2].map((pair) => {
    const frame = writableBuffer(device, 8, GPUBufferUsage.UNIFORM);
    device.queue.writeBuffer(frame, 4, Uint32Array.of(pair));
    const output = resultTexture(device, [SIZE, SIZE], "rgba16float");
    return { frame, output, bound: ifft.bind({ output, resources: { amplitudes, frame } }) };
  });
  const time = new Float32Array(1);
  return {
    textures: fields.map(({ output }) => output),
    setWind: (speed: number) => device.queue.writeBuffer(amplitudes, 0, spectrumFor(speed)),
    advanceTo(seconds: number): void {
      time[0] = seconds;
      const encoder = device.createCommandEncoder();
      for (const { frame, bound } of fields) {
        device.queue.writeBuffer(frame, 0, time);
        bound.encode(encoder);
      }
      device.queue.submit([encoder.finish()]);
    },
  };
}
