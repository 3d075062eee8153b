/** The unscaled forward DFT of one line, at any length: Stockham over small primes, and Bluestein for the rest. */

export interface Line {
  re: Float64Array;
  im: Float64Array;
}

export const zeroLine = (length: number): Line => ({ re: new Float64Array(length), im: new Float64Array(length) });

/** Above this, Bluestein is cheaper than a direct sum. */
const LARGEST_RADIX = 61;

/** exp(-2 pi i power(j) / order) for each j below `count`. Angles are reduced in integers, to within pi / 4. */
export function roots(order: number, count: number, power: (j: number) => number): Line {
  const line = zeroLine(count);
  for (let j = 0; j < count; j++) {
    const quarters = 4 * (power(j) % order);
    const quadrant = Math.round(quarters / order);
    const angle = (Math.PI / 2) * ((quarters - quadrant * order) / order);
    const sign = quadrant & 2 ? -1 : 1;
    line.re[j] = sign * (quadrant & 1 ? -Math.sin(angle) : Math.cos(angle));
    line.im[j] = -sign * (quadrant & 1 ? Math.cos(angle) : Math.sin(angle));
  }
  return line;
}

/** Multiplies the start of a line by `factors`. */
export function multiplyLine({ re, im }: Line, factors: Line): void {
  for (let j = 0; j < factors.re.length; j++) {
    const real = re[j] * factors.re[j] - im[j] * factors.im[j];
    im[j] = re[j] * factors.im[j] + im[j] * factors.re[j];
    re[j] = real;
  }
}

/** One stage of decimation in frequency, on `stride` interleaved transforms. */
function stage(from: Line, to: Line, radix: number, stride: number, circle: Line): void {
  const step = from.re.length / radix;
  const [xr, xi, yr, yi, wr, wi] = [from.re, from.im, to.re, to.im, circle.re, circle.im];
  for (let base = 0; base < step; base += stride) {
    for (let k = 0; k < radix; k++) {
      const twiddleRe = wr[base * k];
      const twiddleIm = wi[base * k];
      const shift = base * (radix - 1) + k * stride;
      for (let at = base; at < base + stride; at++) {
        let re = xr[at];
        let im = xi[at];
        for (let j = 1, turn = k; j < radix; j++, turn += turn + k < radix ? k : k - radix) {
          re += xr[at + j * step] * wr[turn * step] - xi[at + j * step] * wi[turn * step];
          im += xr[at + j * step] * wi[turn * step] + xi[at + j * step] * wr[turn * step];
        }
        yr[at + shift] = re * twiddleRe - im * twiddleIm;
        yi[at + shift] = re * twiddleIm + im * twiddleRe;
      }
    }
  }
}

function stockham(length: number, radices: number[]): (line: Line) => void {
  const circle = roots(length, length, (j) => j);
  const spare = zeroLine(length);
  return (line) => {
    let [from, to, stride] = [line, spare, 1];
    for (const radix of radices) {
      stage(from, to, radix, stride, circle);
      [from, to, stride] = [to, from, stride * radix];
    }
    line.re.set(from.re);
    line.im.set(from.im);
  };
}

function bluestein(length: number): (line: Line) => void {
  const padded = 2 ** Math.ceil(Math.log2(2 * length - 1));
  const transform = lineTransform(padded);
  const chirp = roots(2 * length, length, (j) => Number(BigInt(j) ** 2n % BigInt(2 * length)));
  const filter = zeroLine(padded);
  for (let j = 1 - length; j < length; j++) {
    filter.re[(j + padded) % padded] = chirp.re[Math.abs(j)] / padded;
    filter.im[(j + padded) % padded] = -chirp.im[Math.abs(j)] / padded;
  }
  transform(filter);
  const work = zeroLine(padded);
  return (line) => {
    work.re.fill(0).set(line.re);
    work.im.fill(0).set(line.im);
    multiplyLine(work, chirp);
    transform(work);
    multiplyLine(work, filter);
    transform(swapped(work));
    multiplyLine(work, chirp);
    line.re.set(work.re.subarray(0, length));
    line.im.set(work.im.subarray(0, length));
  };
}

/** Transforming a line with its parts swapped is the inverse transform. */
export const swapped = ({ re, im }: Line): Line => ({ re: im, im: re });

/** Makes a function that transforms lines of this length in place. */
export function lineTransform(length: number): (line: Line) => void {
  const radices: number[] = [];
  let rest = length;
  for (; rest % 4 === 0; rest /= 4) radices.push(4);
  for (let prime = 2; prime <= LARGEST_RADIX; prime++) for (; rest % prime === 0; rest /= prime) radices.push(prime);
  return rest === 1 ? stockham(length, radices) : bluestein(length);
}
