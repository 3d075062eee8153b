/** The binary format of a module. */
// @ts-expect-error: the package has no types.
import { encodeI32, encodeU32 } from "@webassemblyjs/leb128";
import { OPCODES, type Opcode, SIMD, type ValueType } from "./opcodes.ts";

export type Bytes = readonly number[];

const CACHED_NUMBERS = 2 ** 14;

/** The library takes a microsecond for a number, and most numbers recur. */
function cached(encode: (value: number) => Uint8Array): (value: number) => Bytes {
  const known = new Map<number, Bytes>();
  return (value) => {
    let bytes = known.get(value);
    if (!bytes) {
      bytes = [...encode(value)];
      if (known.size === CACHED_NUMBERS) known.clear();
      known.set(value, bytes);
    }
    return bytes;
  };
}

export const unsigned = cached(encodeU32);
export const signed = cached(encodeI32);

const SIMD_PREFIX = 0xfd;

export const ENCODED = Object.fromEntries(
  Object.entries(OPCODES).map(([name, { number }]) => [
    name,
    number < SIMD ? [number] : [SIMD_PREFIX, ...unsigned(number - SIMD)],
  ]),
) as Record<Opcode, number[]>;

/** The type of a block that takes and gives nothing. */
export const EMPTY_BLOCK = 0x40;

const TYPE_CODES: Record<ValueType, number> = { i32: 0x7f, f32: 0x7d, f64: 0x7c, v128: 0x7b };
const HEADER = [0x00, 0x61, 0x73, 0x6d, 0x01, 0x00, 0x00, 0x00];
const SECTIONS = { type: 1, import: 2, function: 3, export: 7, code: 10 };
const EXTERNALS = { function: 0, memory: 2 };
const FUNCTION_TYPE = 0x60;
/** Of at least no pages, and with no maximum. */
const ANY_MEMORY = [0, 0];

/** All of its parameters are i32, and it has no result. */
export interface FunctionCode {
  parameters: number;
  locals: ValueType[];
  instructions: Bytes;
}

export interface ModuleContents {
  /** The first functions. They take and give doubles. */
  imports: { name: string; parameters: number }[];
  functions: (FunctionCode & { exportedAs?: string })[];
}

const sized = (bytes: Bytes): Bytes => unsigned(bytes.length).concat(bytes);
const list = (items: readonly Bytes[]): Bytes => unsigned(items.length).concat(...items);
/** Every name is the printer's own, in ASCII. */
const name = (text: string): Bytes => sized([...text].map((letter) => letter.charCodeAt(0)));
const section = (id: keyof typeof SECTIONS, items: readonly Bytes[]): Bytes =>
  [SECTIONS[id]].concat(sized(list(items)));

function functionType(type: ValueType, parameters: number, results: number): Bytes {
  const types = (count: number): Bytes => sized(Array(count).fill(TYPE_CODES[type]));
  return [FUNCTION_TYPE, ...types(parameters), ...types(results)];
}

/** Each function has a type of its own, under its own number. */
export function encodeModule({ imports, functions }: ModuleContents): Uint8Array<ArrayBuffer> {
  const numberOf = (place: number): Bytes => unsigned(imports.length + place);
  const sections = [
    section("type", [
      ...imports.map(({ parameters }) => functionType("f64", parameters, 1)),
      ...functions.map(({ parameters }) => functionType("i32", parameters, 0)),
    ]),
    section("import", [
      [...name("env"), ...name("memory"), EXTERNALS.memory, ...ANY_MEMORY],
      ...imports.map((each, place) => [...name("math"), ...name(each.name), EXTERNALS.function, ...unsigned(place)]),
    ]),
    section(
      "function",
      functions.map((_, place) => numberOf(place)),
    ),
    section(
      "export",
      functions.flatMap(({ exportedAs }, place) =>
        exportedAs ? [[...name(exportedAs), EXTERNALS.function, ...numberOf(place)]] : [],
      ),
    ),
    section(
      "code",
      functions.map(({ locals, instructions }) =>
        sized(list(locals.map((type) => [1, TYPE_CODES[type]])).concat(instructions)),
      ),
    ),
  ];
  return new Uint8Array(HEADER.concat(...sections));
}
