/** A module that checks the magnitudes of f32 numbers four at a time, several times as fast as JavaScript can. */
import { encodeModule, unsigned } from "./code/binary.ts";
import { FunctionBuilder } from "./code/function.ts";
import { UNALIGNED, VECTOR_BYTES } from "./code/opcodes.ts";
import { stackCode } from "./code/stack.ts";
import { Vectors } from "./lower/vectors.ts";

/** Numbers are copied into the module's memory a piece at a time, which stays in the first-level cache. */
const PIECE = 2 ** 12;
const TURN = 16;

/** It reads `turns` times TURN numbers from address 0, and stores a vector there that has a sign bit if any is outside. */
function moduleBytes(): Uint8Array<ArrayBuffer> {
  const code = new FunctionBuilder(3);
  const vectors = new Vectors(code, false);
  const [turns, ...bounds] = code.parameters;
  const [least, most] = bounds.map((bits) => code.op("i32x4.splat", bits));
  const outside = code.declare("v128");
  code.loop(turns, (turn) => {
    const address = code.op("i32.mul", turn, code.i32(4 * TURN));
    let signs = code.read(outside);
    for (let offset = 0; offset < 4 * TURN; offset += VECTOR_BYTES) {
      const bits = code.pure("v128.load", [address], [UNALIGNED, ...unsigned(offset)]);
      const magnitude = code.op("v128.and", bits, vectors.word(0x7fffffff));
      const isSmall = code.op("v128.and", code.op("i32x4.sub", magnitude, least), code.op("i32x4.neg", magnitude));
      signs = code.op("v128.or", signs, code.op("v128.or", code.op("i32x4.sub", most, magnitude), isSmall));
    }
    code.assign(outside, signs);
  });
  code.effect("v128.store", [code.i32(0), code.read(outside)], [UNALIGNED, 0]);
  return encodeModule({ imports: [], functions: [{ ...stackCode(code, Number), exportedAs: "scan" }] });
}

/** Its result tells whether each magnitude is zero, or has bits from `least` to `most`. */
export function createRangeScan(): (values: Float32Array, least: number, most: number) => boolean {
  const memory = new WebAssembly.Memory({ initial: 1, maximum: 1 });
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(moduleBytes()), { env: { memory } });
  const scan = exports.scan as (turns: number, least: number, most: number) => void;
  const [numbers, signs] = [new Float32Array(memory.buffer), new Int32Array(memory.buffer)];
  return (values, least, most) => {
    for (let first = 0; first < values.length; first += PIECE) {
      const piece = values.length > PIECE ? values.subarray(first, first + PIECE) : values;
      numbers.set(piece);
      for (let at = piece.length; at % TURN > 0; at++) numbers[at] = 0;
      scan(Math.ceil(piece.length / TURN), least, most);
      if ((signs[0] | signs[1] | signs[2] | signs[3]) < 0) return false;
    }
    return true;
  };
}
