/** The fastest FFTs on npm. Each gives nothing for a task that it cannot do. */
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import loadPffft from "@echogarden/pffft-wasm/simd";
import Fft from "fft.js";
import { sizeOf } from "../../../compiler/reference/index.ts";
import { largestFactor } from "../random-cases.ts";
import { type Floats, outputOf, type Task } from "./cases.ts";
import { type Contender, eachRow, type Line, overLines } from "./lines.ts";

export type Peer = (task: Task, input: Floats) => Contender | undefined;

const arePowersOfTwo = (sizes: number[]): boolean => sizes.every((size) => size > 2 && largestFactor(size) === 2);

/** Room in an Emscripten module's memory. Its view is made again if the memory has grown. */
function heapArray(wasm, pointer: number, length: number): () => Float32Array {
  let view = new Float32Array();
  return () => {
    if (view.length === 0) view = wasm.HEAPF32.subarray(pointer / 4, pointer / 4 + length);
    return view;
  };
}

export async function pffft(): Promise<Peer> {
  const [REAL, COMPLEX, FORWARD] = [0, 1, 0];
  const wasm = await loadPffft();
  function lineOf(length: number, real: boolean): Line {
    const numbers = real ? length : 2 * length;
    const setup = wasm._pffft_new_setup(length, real ? REAL : COMPLEX);
    const pointers = [0, 1, 2].map(() => wasm._pffft_aligned_malloc(4 * numbers));
    const [source, target] = pointers.map((pointer) => heapArray(wasm, pointer, numbers));
    return {
      run(input, output) {
        source().set(input);
        wasm._pffft_transform_ordered(setup, pointers[0], pointers[1], pointers[2], FORWARD);
        output.set(target());
        if (!real) return;
        // The last bin is stored as the imaginary part of the first.
        output[length] = output[1];
        output[1] = output[length + 1] = 0;
      },
      destroy() {
        for (const pointer of pointers) wasm._pffft_aligned_free(pointer);
        wasm._pffft_destroy_setup(setup);
      },
    };
  }
  return (task, input) => {
    const fits = task.sizes.every((size) => largestFactor(size) <= 5 && size % 16 === 0);
    if (task.double || !fits || (task.real && task.sizes.at(-1) % 32 !== 0)) return undefined;
    return overLines(task, input, lineOf);
  };
}

/** Its time grows with each prime factor, and past this one it is far behind numpy-ts. */
const KISS_LARGEST_FACTOR = 500;

/** A real transform of odd length, which KISS FFT lacks. */
function throughComplex(line: Line, length: number): Line {
  const [widened, spectrum] = [0, 1].map(() => new Float32Array(2 * length));
  const half = spectrum.subarray(0, length + 1);
  return {
    run(input, output) {
      for (let index = 0; index < length; index++) widened[2 * index] = input[index];
      line.run(widened, spectrum);
      output.set(half);
    },
    destroy: line.destroy,
  };
}

/** Through its C functions, as its own loader fails in Node 18 and later. It has 2-D calls, and is also tried by lines. */
async function kissfft(): Promise<Record<string, Peer>> {
  const require = createRequire(import.meta.url);
  const wasmBinary = readFileSync(require.resolve("kissfft-wasm/lib/kissfft.wasm"));
  const wasm = await require("kissfft-wasm/lib/kissfft.js")({ wasmBinary });
  function transformOf(name: string, setup: number, sizes: number[], real: boolean): Line {
    const lengths = [sizeOf(sizes) * (real ? 1 : 2), outputOf({ batch: 1, sizes, real, double: false }).length];
    const [from, to] = lengths.map((length) => wasm._malloc(4 * length));
    const [source, target] = [heapArray(wasm, from, lengths[0]), heapArray(wasm, to, lengths[1])];
    const transform = wasm[name];
    return {
      run(input, output) {
        source().set(input);
        transform(setup, from, to);
        output.set(target());
      },
      destroy() {
        for (const pointer of [setup, from, to]) wasm._free(pointer);
      },
    };
  }
  function lineOf(length: number, real: boolean): Line {
    if (real && length % 2 === 1) return throughComplex(lineOf(length, false), length);
    const name = real ? "_kiss_fftr" : "_kiss_fft";
    return transformOf(name, wasm[`${name}_alloc`](length, 0, 0, 0), [length], real);
  }
  function imageOf({ sizes, real }: Task): Line {
    const name = real ? "_kiss_fftndr" : "_kiss_fftnd";
    const dimensions = wasm._malloc(8);
    wasm.HEAP32.set(sizes, dimensions / 4);
    const setup = wasm[`${name}_alloc`](dimensions, 2, 0, 0, 0);
    wasm._free(dimensions);
    return transformOf(name, setup, sizes, real);
  }
  const fits = ({ double, sizes }: Task) => !double && sizes.every((n) => largestFactor(n) <= KISS_LARGEST_FACTOR);
  return {
    "kissfft-wasm": (task, input) => (fits(task) ? overLines(task, input, lineOf) : undefined),
    "kissfft-wasm, 2-D": (task, input) =>
      fits(task) && task.sizes.length === 2 && !(task.real && task.sizes[1] % 2 === 1)
        ? eachRow(imageOf(task), task.batch, input, outputOf(task))
        : undefined,
  };
}

/** A peer in JavaScript always gets doubles, which it computes in: a second type of array would slow its code for both. */
export const fftJs: Peer = (task, input) => {
  if (!arePowersOfTwo(task.sizes)) return undefined;
  return overLines({ ...task, double: true }, Float64Array.from(input), (length, real) => {
    const fft = new Fft(length);
    if (!real) return { run: (source, target) => fft.transform(target, source) };
    // It works in room for the whole spectrum.
    const whole = new Float64Array(2 * length);
    const half = whole.subarray(0, length + 2);
    return {
      run(source, target) {
        fft.realTransform(whole, source);
        target.set(half);
      },
    };
  });
};

/** It has batch and 2-D calls, and no plans. */
async function numpyTs(): Promise<Peer> {
  const np = await import("numpy-ts");
  // Its default scratch is too small for long transforms.
  np.configureWasm({ maxMemory: 2 ** 30, scratchSize: 2 ** 29 });
  return (task, input) => {
    const { batch, sizes, real, double } = task;
    const type = real ? (double ? "float64" : "float32") : double ? "complex128" : "complex64";
    const source = np.zeros(batch > 1 ? [batch, ...sizes] : sizes, type);
    const transform = np.fft[`${real ? "r" : ""}fft${sizes.length === 2 ? "2" : ""}`];
    const output = outputOf(task);
    return {
      run() {
        (source.data as Floats).set(input);
        const spectrum = transform(source);
        output.set(spectrum.data);
        spectrum.dispose();
      },
      result: () => output,
      destroy: () => source.dispose(),
    };
  };
}

export const allPeers = async (): Promise<Record<string, Peer>> => ({
  "pffft-wasm": await pffft(),
  ...(await kissfft()),
  "fft.js": fftJs,
  "numpy-ts": await numpyTs(),
});
