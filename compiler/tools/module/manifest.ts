/** The `wgsl` format: a program as shaders, tables and a list of dispatches, for a host with no JavaScript. */

import { operandsOf } from "../../../runtime/binding/job.ts";
import { ALIGNMENT, bytesOf } from "../../../runtime/device/gpu.ts";
import { allExtensions } from "../../../runtime/extensions/all.ts";
import { packerOf } from "../../../runtime/extensions/doubles.ts";
import type {
  ArithmeticName,
  Binding,
  Dispatch,
  OwnedBuffer,
  Port,
  Program,
  Size,
  Variable,
  Variant,
} from "../../../runtime/program.ts";
import { tableData } from "../../../runtime/tables/evaluate.ts";
import { refuse } from "../../descriptor/refuse.ts";
import { productOf } from "../../math/number-theory.ts";
import { ceilDivide, greatest, least, minus, plus, span, substitute, times } from "../../math/sizes.ts";
import type { Files } from "./folder.ts";
import { checksum } from "./header.ts";

const MANIFEST_FORMAT = 2;

/** A window or filterbank of more weights than this goes into a file. */
const MOST_INLINE_WEIGHTS = 1024;

type Known = Partial<Record<Variable, Size>>;

/** The bytes of a user's buffer that the shaders see. */
type Ranges = Record<string, { start: number; end: Size }>;

const wholeWords = (bytes: Size): Size => times(ceilDivide(bytes, 4), 4);

/** A host runs the whole batch at once, so every variable but the free sizes can be filled in now. */
function placeUserData(program: Program): { ranges: Ranges; known: Known } {
  const ranges: Ranges = {};
  const known: Known = { entries: program.entries, firstEntry: 0 };
  const operands = Object.keys(program.ports).flatMap((id) => operandsOf(program, id, {}));
  for (const { id, resource, port, start, elementBytes } of operands) {
    const first = Math.min(...operands.filter((other) => other.resource === resource).map((other) => other.start));
    const origin = first - (first % ALIGNMENT);
    known[`${id}Offset`] = port.texture ? 0 : (start - origin) / elementBytes;
    const end = wholeWords(plus(times(span(port.shape, port.strides), elementBytes), start));
    if (!port.texture)
      ranges[resource] = { start: origin, end: ranges[resource] ? greatest(ranges[resource].end, end) : end };
  }
  return { ranges, known };
}

function tableBytes(buffer: Extract<OwnedBuffer, { formulas: unknown }>, arithmetic?: ArithmeticName): Uint8Array {
  return bytesOf(tableData(buffer, Object.assign({}, ...allExtensions), arithmetic && packerOf(arithmetic)));
}

const portEntry = ({ entrySpan, entryStride, ...layout }: Port): Omit<Port, "entrySpan" | "entryStride"> => layout;

const isNumbers = (value: unknown): value is number[] =>
  Array.isArray(value) && value.every((item) => typeof item === "number");

/** The shape of a list of numbers, or of equally long rows of them. */
function weightShape(value: unknown): number[] | undefined {
  if (isNumbers(value)) return [value.length];
  if (!Array.isArray(value) || !value.every((row) => isNumbers(row) && row.length === value[0].length))
    return undefined;
  return [value.length, value[0].length];
}

/** A copy of the descriptor, with `{ file, shape }` in place of each large list of weights. */
function withWeightFiles(descriptor: unknown, store: (bytes: Uint8Array) => string): unknown {
  const replacer = (_: string, value: unknown): unknown => {
    const shape = weightShape(value);
    if (!shape || productOf(shape) <= MOST_INLINE_WEIGHTS) return value;
    return { file: store(bytesOf(Float64Array.from((value as number[]).flat()))), shape };
  };
  return JSON.parse(JSON.stringify(descriptor, replacer));
}

/** Gives each distinct content one numbered file. */
function fileStore(files: Files, stem: string, extension: string): (content: string | Uint8Array) => string {
  const names = new Map<string, string>();
  return (content) => {
    const sum = checksum(content);
    const name = names.get(sum) ?? `${stem}${names.size + 1}.${extension}`;
    names.set(sum, name);
    files.set(name, content);
    return name;
  };
}

/** Puts each list of numbers on one line, as each number would otherwise take a line. */
const withNumbersInline = (json: string): string =>
  json.replace(/\[\n[-+\de.,\s]+\]/g, (list) => list.replace(/\s+/g, ""));

export function manifestFiles(name: string, program: Program, wanted: ArithmeticName = "integer"): Files {
  const files: Files = new Map();
  const storeShader = fileStore(files, `${name}.shader`, "wgsl");
  const storeBinary = fileStore(files, `${name}.table`, "bin");
  const arithmetic = program.doubles?.arithmetics.find((entry) => entry.name === wanted);
  if (program.doubles && !arithmetic) {
    const names = program.doubles.arithmetics.map((entry) => entry.name).join(", ");
    refuse(
      "arithmetic",
      `is "${wanted}", which ${name} cannot use with its accuracy and layouts. Use one of ${names}.`,
    );
  }
  const { ranges, known } = placeUserData(program);
  const checksums: Record<string, string> = {};

  function storeTable(bytes: Uint8Array): string {
    const file = storeBinary(bytes);
    checksums[file] = checksum(bytes);
    return file;
  }

  function ownedEntry(buffer: OwnedBuffer): { kind: string; bytes: Size; file?: string } {
    if ("formulas" in buffer) {
      const bytes = tableBytes(buffer, arithmetic?.name);
      return { kind: "table", bytes: bytes.length, file: storeTable(bytes) };
    }
    if (buffer.kind !== "scratch") return { kind: buffer.kind, bytes: wholeWords(buffer.bytes) };
    const { entryBytes, bytes = 0, setupBytes = 0 } = buffer;
    return {
      kind: "scratch",
      bytes: wholeWords(greatest(plus(times(entryBytes, program.entries), bytes), setupBytes)),
    };
  }

  function variantEntry(variant: Variant) {
    const owned = variant.buffers.map((buffer, index) => ({ name: `buffer${index}`, ...ownedEntry(buffer) }));
    const limits = { ...variant.limits };
    function bindingEntry({ resource, writable, part }: Binding, index: number, bindings: Binding[]) {
      const range = typeof resource === "number" ? { start: 0, end: owned[resource].bytes } : ranges[resource];
      if (!range) return { binding: index + 1, texture: resource, writable };
      const offset = range.start + (part ?? 0) * variant.partBytes;
      // The last part takes all that is left, so that a batch which outgrows the parts is not cut short in silence.
      const isLast = !bindings.slice(index + 1).some((later) => later.resource === resource);
      const size = isLast ? minus(range.end, offset) : least(minus(range.end, offset), variant.partBytes);
      if (typeof size === "number")
        limits.maxStorageBufferBindingSize = Math.max(limits.maxStorageBufferBindingSize, size);
      return {
        binding: index + 1,
        buffer: typeof resource === "number" ? owned[resource].name : resource,
        writable,
        offset,
        size,
      };
    }
    const dispatchEntry = (values: Known) => (dispatch: Dispatch) => ({
      label: dispatch.label,
      shader: storeShader(arithmetic ? `${arithmetic.prelude}\n${dispatch.code}` : dispatch.code),
      uniforms: dispatch.uniforms.map((size) => substitute(size, values)),
      bindings: dispatch.bindings.map(bindingEntry),
      hooks: dispatch.hooks,
      workgroups: substitute(dispatch.workgroups, values),
    });
    return {
      vendors: variant.vendors,
      limits,
      buffers: [...Object.entries(ranges).map(([name, { end }]) => ({ name, kind: "user", bytes: end })), ...owned],
      setup: variant.setup.map(dispatchEntry({ ...known, entries: 1 })),
      setupSequence: variant.setupSequence,
      dispatches: variant.dispatches.map(dispatchEntry(known)),
      sequence: variant.sequence,
    };
  }

  const { precision, parameters, hookResources } = program;
  const variants = program.variants.map(variantEntry);
  const manifest = {
    format: MANIFEST_FORMAT,
    descriptor: withWeightFiles(program.descriptor, storeTable),
    precision,
    arithmetic: arithmetic?.name,
    parameters,
    stream: program.stream,
    ports: Object.fromEntries(Object.entries(program.ports).map(([id, port]) => [id, portEntry(port)])),
    hookResources,
    variants,
    checksums,
  };
  return files.set(`${name}.json`, `${withNumbersInline(JSON.stringify(manifest, undefined, 2))}\n`);
}
