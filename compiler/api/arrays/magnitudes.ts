/** The scan that every one-line call in f32 pays for. It is in JavaScript until a driver has loaded the faster one. */

export const MAGNITUDE_MASK = 0x7fffffff;

/** Whether each magnitude is zero, or has bits from `least` to `most`. */
type RangeScan = (values: Float32Array, least: number, most: number) => boolean;

/** It has no branch: a magnitude outside the range makes a difference of bits negative. */
const scanInJavaScript: RangeScan = (values, least, most) => {
  const bits = new Int32Array(values.buffer, values.byteOffset, values.length);
  let outside = 0;
  for (let index = 0; index < bits.length; index++) {
    const magnitude = bits[index] & MAGNITUDE_MASK;
    outside |= (most - magnitude) | ((magnitude - least) & -magnitude);
  }
  return outside >= 0;
};

export let isWithin = scanInJavaScript;

/** `create` throws where a page forbids WebAssembly. */
export function provideRangeScan(create: () => RangeScan): void {
  if (isWithin === scanInJavaScript) isWithin = create();
}
