/** Hand-written pipelines over rows of four numbers, so that the runtime is tested apart from the compiler. */
import { TARGETS } from "../../../compiler/descriptor/target.ts";
import type { Dispatch, Port, Program, Resource, Role, Variant } from "../../../runtime/program.ts";

export const WIDTH = 4;

const REAL = { offset: 0, complex: false, planar: false, pairs: false };

export const rows = (role: Role, name: string, stride = WIDTH): Port => ({
  ...REAL,
  name,
  role,
  shape: ["batch", WIDTH],
  strides: [stride, 1],
  entryStride: stride,
  entrySpan: WIDTH,
});

/** One row, or with `shape` [] one number, for all entries. */
export const shared = (role: Role, name: string, shape = [WIDTH]): Port => ({
  ...REAL,
  name,
  role,
  shape,
  strides: shape.map(() => 1),
  entryStride: 0,
  entrySpan: shape[0] ?? 1,
});

export const arrayName = (resource: Resource) => (typeof resource === "number" ? `owned${resource}` : resource);

/** Runs `body` for each element `i` of the chunk, in `row` and `column`. A port's offset is `at.<id>`. */
export function each(
  read: Resource[],
  written: Resource[],
  body: string,
  types: Record<string, string> = {},
): Dispatch {
  const resources = [...read, ...written];
  const ids = resources.filter((resource) => typeof resource === "string" && !resource.endsWith("Im"));
  const declarations = resources.map((resource, place) => {
    const access = place < read.length ? "read" : "read_write";
    const type = types[resource] ?? "array<f32>";
    return `@group(0) @binding(${place + 1}) var${type.startsWith("array") ? `<storage, ${access}>` : ""} ${arrayName(resource)}: ${type};`;
  });
  return {
    label: "each",
    code: `
      struct Sizes { entries: u32, first: u32, ${ids.map((id) => `${id}: u32`).join(", ")} }
      @group(0) @binding(0) var<uniform> at: Sizes;
      ${declarations.join("\n")}
      @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
        let i = id.x;
        let row = i / ${WIDTH};
        let column = i % ${WIDTH};
        if (row < at.entries) { ${body} }
      }`,
    uniforms: ["entries", "firstEntry", ...ids.map((id) => `${id}Offset` as const)],
    bindings: resources.map((resource, place) => ({ resource, writable: place >= read.length })),
    hooks: false,
    workgroups: ["/", ["+", ["*", "entries", WIDTH], 63], 64],
  };
}

export function pipelineProgram(
  ports: Program["ports"],
  variant: Partial<Variant>,
  program: Partial<Program> = {},
): Program {
  const { dispatches = [], setup = [] } = variant;
  return {
    format: 2,
    descriptor: { op: "pipeline" },
    precision: "f32",
    inPlace: false,
    ports,
    parameters: { batch: [1, 2 ** 31 - 1] },
    entries: "batch",
    hookResources: [],
    variants: [
      {
        limits: { ...TARGETS.compat, maxStorageBufferBindingSize: 256 },
        buffers: [],
        partBytes: 256,
        scratchLimit: 2 ** 26,
        dispatches,
        sequence: [...dispatches.keys()],
        setup,
        setupSequence: [...setup.keys()],
        ...variant,
      },
    ],
    ...program,
  };
}

/** `y = gain * a + b + 2 * c` and `whole = floor(y)` as i32, where `b` is one row and `c` is a constant row. */
export const mixProgram = ([a, gain, b, c, y, whole] = ["a", "gain", "b", "c", "y", "whole"]): Program =>
  pipelineProgram(
    {
      input0: rows("input", a),
      input1: shared("input", gain, []),
      input2: shared("input", b),
      constant3: shared("constant", c),
      output0: rows("output", y),
      output1: { ...rows("output", whole), type: "i32" },
    },
    {
      buffers: [
        { kind: "constant", bytes: 4 * WIDTH },
        { kind: "scratch", entryBytes: 4 * WIDTH, setupBytes: 4 * WIDTH },
      ],
      setup: [
        each(["constant3"], [1], "owned1[i] = constant3[at.constant3 + i];"),
        each([1], [0], "owned0[i] = 2 * owned1[i];"),
      ],
      dispatches: [
        each(
          ["input0", "input1", "input2", 0],
          [1],
          "owned1[i] = input1[at.input1] * input0[at.input0 + i] + input2[at.input2 + column] + owned0[column];",
        ),
        each(
          [1],
          ["output0", "output1"],
          "output0[at.output0 + i] = owned1[i]; output1[at.output1 + i] = i32(floor(owned1[i]));",
          {
            output1: "array<i32>",
          },
        ),
      ],
    },
  );

export const mixed = (a: Float32Array, gain: number, b: Float32Array, c: Float32Array) =>
  a.map((value, i) => gain * value + b[i % WIDTH] + 2 * c[i % WIDTH]);

/** `y = a + b` */
export const sumProgram = (): Program =>
  pipelineProgram(
    { input0: rows("input", "a"), input1: rows("input", "b"), output0: rows("output", "y") },
    {
      dispatches: [
        each(
          ["input0", "input1"],
          ["output0"],
          "output0[at.output0 + i] = input0[at.input0 + i] + input1[at.input1 + i];",
        ),
      ],
    },
  );

/** `total += x; y = total`, for a fixed batch. */
export function totalProgram(batch: number): Program {
  const fixed = (port: Port): Port => ({ ...port, shape: [batch, WIDTH] });
  const body = `let kept = at.first * ${WIDTH} + i; owned0[kept] += input0[at.input0 + i]; output0[at.output0 + i] = owned0[kept];`;
  return pipelineProgram(
    { input0: fixed(rows("input", "x")), output0: fixed(rows("output", "y")) },
    { buffers: [{ kind: "state", bytes: 4 * WIDTH * batch }], dispatches: [each(["input0"], [0, "output0"], body)] },
    { parameters: {}, entries: batch },
  );
}
