/** Writers of .npy and WAV files that share no code with the readers. */
import { readFileSync } from "node:fs";
import { setFloat16 } from "@petamoriken/float16";

/** `descr` is NumPy's, such as `>i2`. */
function encoded(descr: string, values: readonly number[]): Buffer {
  const [order, kind] = descr;
  const size = Number(descr.slice(2)) / (kind === "c" ? 2 : 1);
  const bytes = Buffer.alloc(size * values.length);
  values.forEach((value, index) => {
    const one = Buffer.alloc(8);
    if (kind !== "f" && kind !== "c") one.writeBigInt64LE(BigInt(value));
    else if (size === 2) setFloat16(new DataView(one.buffer, one.byteOffset), 0, value, true);
    else one[size === 4 ? "writeFloatLE" : "writeDoubleLE"](value);
    bytes.set(order === ">" ? one.subarray(0, size).reverse() : one.subarray(0, size), index * size);
  });
  return bytes;
}

export function npyOfHeader(header: string, data: Uint8Array = new Uint8Array(), version = 1): Buffer {
  const length = encoded(version === 1 ? "<u2" : "<u4", [header.length]);
  return Buffer.concat([Buffer.from("\x93NUMPY", "latin1"), Buffer.of(version, 0), length, Buffer.from(header), data]);
}

/** `values` are in the file's order, complex ones as re, im. */
export function npy(
  descr: string,
  shape: number[],
  values: readonly number[],
  { fortran = false, version = 1 } = {},
): Buffer {
  const header = `{'descr': '${descr}', 'fortran_order': ${fortran ? "True" : "False"}, 'shape': (${shape.map((size) => `${size},`).join(" ")}), }   \n`;
  return npyOfHeader(header, encoded(descr, values), version);
}

export function readResult(path: string) {
  const bytes = readFileSync(path);
  const start = 10 + bytes.readUInt16LE(8);
  const [, descr, shape] = /'descr': '(.*?)', 'fortran_order': False, 'shape': \((.*)\)/.exec(
    bytes.toString("latin1", 10, start),
  ) as string[];
  const { buffer } = Uint8Array.from(bytes.subarray(start));
  const values = [
    ...new ({ "<f4": Float32Array, "<c8": Float32Array, "<i4": Int32Array }[descr] ?? Float64Array)(buffer),
  ];
  return { descr, shape: (shape.match(/\d+/g) ?? []).map(Number), values };
}

export function chunk(name: string, body: Buffer, { order = "<", size = body.length } = {}): Buffer {
  return Buffer.concat([Buffer.from(name), encoded(`${order}u4`, [size]), body, Buffer.alloc(body.length % 2)]);
}

/** `frames` are the stored samples, interleaved. */
export function wav(
  descr: string,
  frames: readonly number[],
  options: {
    channels?: number;
    tag?: number;
    extensible?: boolean;
    before?: Buffer;
    after?: Buffer;
    size?: number;
    form?: string;
    rate?: number;
    bits?: number;
  } = {},
): Buffer {
  const order = descr[0];
  const { channels = 1, tag = descr[1] === "f" ? 3 : 1, extensible, before, after, size, rate = 8000 } = options;
  const bytes = Number(descr.slice(2));
  const [short, long] = ["u2", "u4"].map(
    (type) =>
      (...values: number[]) =>
        encoded(order + type, values),
  );
  const format = [
    short(extensible ? 0xfffe : tag, channels),
    long(rate, rate * channels * bytes),
    short(channels * bytes, options.bits ?? 8 * bytes),
  ];
  if (extensible) format.push(short(22, 8 * bytes), long(0, tag), Buffer.from("00001000800000aa00389b71", "hex"));
  const chunks = [
    before,
    chunk("fmt ", Buffer.concat(format), { order }),
    chunk("data", encoded(descr, frames), { order, size }),
    after,
  ];
  const body = Buffer.concat([Buffer.from("WAVE"), ...chunks.filter((each) => each !== undefined)]);
  return chunk(options.form ?? (order === ">" ? "RIFX" : "RIFF"), body, { order });
}
