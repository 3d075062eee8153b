/** A hand-written program, so that the runtime is tested apart from the compiler. */
import { TARGETS } from "../../compiler/descriptor/target.ts";
import type { Binding, Dispatch, Port, Program, Resource, Role } from "../../runtime/program.ts";

export interface Rows {
  width?: number;
  outputStride?: number;
  parts?: number;
  partBytes?: number;
  scratchLimit?: number;
  workgroupSize?: number;
  inPlace?: boolean;
}

/** Adds each row's number to its values, by way of scratch. */
export function rowsProgram(options: Rows = {}): Program {
  const { width = 4, outputStride = width, parts, partBytes = 256, workgroupSize = 64, inPlace = false } = options;
  const port = (role: Role, stride: number): Port => ({
    name: role,
    role,
    shape: ["batch", width],
    strides: [stride, 1],
    offset: 0,
    complex: false,
    planar: false,
    pairs: false,
    entryStride: stride,
    entrySpan: width,
  });
  const slices = Array.from({ length: parts ?? 1 }, (_, part) => part);
  const words = parts ? `${partBytes / 4}u` : "0xffffffffu";
  const bindings = (resource: Resource, writable: boolean): Binding[] =>
    slices.map((part) => ({ resource, writable, part: parts && part }));
  const each = (line: (part: number) => string): string => slices.map(line).join("\n");
  const move = (label: string, ends: [Resource, Resource], read: string, write: string, add: string): Dispatch => ({
    label,
    code: `
      struct Sizes { entries: u32, first: u32, input: u32, output: u32 }
      @group(0) @binding(0) var<uniform> sizes: Sizes;
      ${each((part) => `@group(0) @binding(${1 + part}) var<storage> source${part}: array<f32>;`)}
      ${each((part) => `@group(0) @binding(${1 + slices.length + part}) var<storage, read_write> sink${part}: array<f32>;`)}
      @compute @workgroup_size(${workgroupSize})
      fn main(@builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) grid: vec3u, @builtin(local_invocation_index) lane: u32) {
        let i = (id.x + id.y * grid.x) * ${workgroupSize} + lane;
        let row = i / ${width};
        if (row >= sizes.entries) { return; }
        let read = ${read};
        let write = ${write};
        var value = 0.0;
        ${each((part) => `if (read / ${words} == ${part}) { value = source${part}[read % ${words}]; }`)}
        ${each((part) => `if (write / ${words} == ${part}) { sink${part}[write % ${words}] = value + ${add}; }`)}
      }`,
    uniforms: ["entries", "firstEntry", "inputOffset", "outputOffset"],
    bindings: [...bindings(ends[0], false), ...bindings(ends[1], true)],
    hooks: false,
    workgroups: ["/", ["+", ["*", "entries", width], workgroupSize - 1], workgroupSize],
  });
  return {
    format: 2,
    descriptor: {},
    precision: "f32",
    inPlace,
    ports: { input: port("input", width), output: port("output", outputStride) },
    parameters: { batch: [1, 2 ** 31 - 1] },
    entries: "batch",
    hookResources: [],
    variants: [
      {
        limits: { ...TARGETS.compat, maxStorageBufferBindingSize: 256 },
        buffers: [{ kind: "scratch", entryBytes: 4 * width }],
        partBytes,
        scratchLimit: options.scratchLimit ?? 2 ** 26,
        dispatches: [
          move("number", ["input", 0], "sizes.input + i", "i", "f32(sizes.first + row)"),
          move(
            "store",
            [0, inPlace ? "input" : "output"],
            "i",
            `sizes.output + row * ${outputStride} + i % ${width}`,
            "0",
          ),
        ],
        sequence: [0, 1],
        setup: [],
        setupSequence: [],
      },
    ],
  };
}

export const numbered = (values: Float32Array, width = 4): Float32Array =>
  values.map((value, index) => value + Math.floor(index / width));

/** Distinct small integers, on which f32 arithmetic is exact. */
export const ramp = (length: number, start = 0): Float32Array =>
  new Float32Array(length).map((_, index) => start + (index % 100_003));
