/// <reference lib="esnext.disposable" preserve="true" />
/** The public types of a plan. A generated module fills in the type parameters, so that the wrong array does not compile. */
import type { ArithmeticName, Program, Variant } from "./program.ts";

/** A `Float16Array`, named by its shape because not every `lib` declares it. */
interface Float16Values extends ArrayBufferView, ArrayLike<number> {
  readonly [Symbol.toStringTag]: "Float16Array";
}

/** f16 values, or their bits. */
export type HalfArray = Uint16Array | Float16Values;
/** u8 samples. An `ImageData`'s `data` is a `Uint8ClampedArray`. */
export type ByteArray = Uint8Array | Uint8ClampedArray;
export type IntegerArray = ByteArray | Int8Array | Uint16Array | Int16Array | Int32Array;
export type HostArray = Float32Array | Float64Array | HalfArray | IntegerArray;

export interface Planar<Plane> {
  re: Plane;
  im: Plane;
}

/** A view must have the dimension `2d-array`. */
export type Texture = GPUTexture | GPUTextureView;

/** What `run` takes and gives. */
export type Data = HostArray | Planar<HostArray> | Texture;

type CopyOf<Values> = Values extends { slice(): infer Copy }
  ? Copy
  : Values extends Planar<infer Plane>
    ? Planar<CopyOf<Plane>>
    : Values;

/**
 * An array of a known type as `run` makes it: in memory that is not shared, which the types of `writeBuffer`, `ImageData`
 * and Web Audio insist on.
 */
export type Allocated<Values> = HostArray extends Values ? Values : CopyOf<Values>;

/** The type that `bind` takes where `run` takes `Host`. */
export type OnDevice<Host> = Host extends HostArray
  ? GPUBuffer
  : Host extends Planar<unknown>
    ? Planar<GPUBuffer>
    : Host;

export type BufferResource = GPUBuffer | GPUBufferBinding;

/** What the hooks declare in group 1, by the names that they use. */
export type HookResources = Record<string, BufferResource | Texture | GPUSampler | GPUExternalTexture>;

/** `run` also takes a typed array for each buffer. */
export type RunResources<Resources> = {
  [Name in keyof Resources]: Resources[Name] | (GPUBuffer extends Resources[Name] ? ArrayBufferView : never);
};

/** The sizes that the descriptor left `null`. */
export interface FreeSizes {
  batch?: number;
  /** Of a time axis, or of a convolution's one `null` axis. */
  length?: number;
  /** Of a convolution's two `null` axes, in their order in the shape. */
  height?: number;
  width?: number;
}

export interface BindOptions<Input = Data | undefined, Output = Data, Resources = HookResources> extends FreeSizes {
  /** Left out when a `load` hook makes up the input. */
  input?: OnDevice<Input>;
  /** Left out in place. */
  output?: OnDevice<Output>;
  /** In elements, added to the layout's own offset. In place it moves the output too. */
  inputOffset?: number;
  outputOffset?: number;
  resources?: Resources;
}

export interface RunOptions<Output = Data, Resources = HookResources> extends FreeSizes {
  /** Receives the result. Required when the output is a texture. */
  out?: Output;
  resources?: RunResources<Resources>;
  /** Called as each piece of the batch comes back. */
  onProgress?(doneEntries: number, entries: number): void;
}

export type Commands = GPUCommandEncoder | GPUComputePassEncoder;

/** Work that is tied to its buffers, ready to be recorded any number of times. */
export interface Recording extends Disposable {
  /** Rejects with what WebGPU only reports later, such as a destroyed buffer. */
  readonly ready: Promise<void>;
  /** Records the dispatches. It allocates nothing, submits nothing and waits for nothing. */
  encode(commands: Commands): void;
  /** Frees this binding's uniforms now, rather than with the plan or by garbage collection. */
  destroy(): void;
}

export interface Bound extends Recording {
  readonly plan: Plan;
  /** What `bind` was given. */
  readonly options: BindOptions;
}

export interface Sizes<Shape = number[]> {
  /** The least size of the input's buffer, or of each if planar. In place, the size of the one buffer. */
  readonly inputBytes: number;
  /** Likewise for the output. */
  readonly outputBytes: number;
  /** The GPU memory that holds data between dispatches. */
  readonly scratchBytes: number;
  readonly outputShape: Shape;
}

/** What a plain plan and a pipeline's have in common. */
export interface PlanBase extends Disposable {
  readonly device: GPUDevice;
  readonly program: Program;
  /** The one of the program's variants that suits the device. */
  readonly variant: Variant;
  /** How f64 is computed here; undefined in other precisions. */
  readonly arithmetic: ArithmeticName | undefined;
  /** Frees all that the plan owns. Its bindings stop working, and pending runs reject. */
  destroy(): void;
}

/**
 * A compiled transform on one device. Where the descriptor has `null`, so has `outputShape`, and the byte counts are
 * those of a batch of one at the shortest length; `sizes` gives them for any other.
 */
export interface Plan<
  Input = Data | undefined,
  Output = Data,
  Resources = HookResources,
  Shape = readonly (number | null)[],
> extends Sizes<Shape>,
    PlanBase {
  sizes(free?: FreeSizes): Sizes;
  /** Uploads, transforms and reads back. It uses its inputs as they are at the call, so they may be changed at once. */
  run(input: Input, options?: RunOptions<Output, Resources>): Promise<Allocated<Output>>;
  /** Ties the transform to GPU buffers or textures, and throws what can be seen to be wrong at once. */
  bind(options: BindOptions<Input, Output, Resources>): Bound;
}

export interface ConvolutionPlan<
  Input = Data | undefined,
  Output = Data,
  Resources = HookResources,
  Shape = readonly (number | null)[],
  Kernel = HostArray,
> extends Plan<Input, Output, Resources, Shape> {
  /** The current kernel: a copy of the array that was set, or the buffer and the offset in elements. */
  readonly kernel: Kernel | { buffer: GPUBuffer; offset: number } | undefined;
  /** Transforms the kernel and keeps its spectrum. It applies to later calls, which fail if this one does. */
  setKernel(kernel: Kernel | GPUBuffer): Promise<void>;
  /** The same as a command to record in each frame. */
  bindKernel(options: { kernel: GPUBuffer; kernelOffset?: number }): Recording;
  /** Forgets a stream's history, after the blocks that were already passed to `run`. */
  reset(): Promise<void>;
}

/** An `stft` or `istft` with `stream`. */
export interface StreamPlan<
  Input = Data | undefined,
  Output = Data,
  Resources = HookResources,
  Shape = readonly (number | null)[],
> extends Plan<Input, Output, Resources, Shape> {
  /** By how much the output lags that of the whole signal in one run: frames for `stft`, and samples for `istft`. */
  readonly latency: number;
  /** Forgets the history, after the blocks that were already passed to `run`. */
  reset(): Promise<void>;
}

export interface LoadOptions {
  /** Insist on one f64 arithmetic. It must still pass the self-test. */
  arithmetic?: ArithmeticName;
}
