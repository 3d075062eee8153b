/** The statements that random pipelines are made of. Each turns one float or complex array into another. */
import type { Size } from "../../../runtime/program.ts";
import type { Draws } from "../draws.ts";

export interface Variable {
  name: string;
  shape: readonly Size[];
  complex: boolean;
}

export interface Setting {
  draws: Draws;
  /** It has an axis of fixed size. */
  x: Variable;
  /** One such axis, counted from the front, and its size. */
  axis: number;
  n: number;
  /** The name to assign. */
  y: string;
  /** An expression that broadcasts to the shape of `x`: an earlier value, an input or a constant. */
  partner: () => string;
  /** Declares an input, and gives its name. */
  input: (shape: number[]) => string;
}

/** Gives an expression, or statements that assign `y`, or nothing if it does not apply. */
export type Step = (setting: Setting) => string | string[] | undefined;

export const fixedAxes = ({ shape }: Variable) => [...shape.keys()].filter((axis) => typeof shape[axis] === "number");
const someAxes = ({ draws, x }: Setting, most: number) => draws.shuffled(fixedAxes(x)).slice(0, draws.integer(1, most));
const tuple = (items: readonly unknown[]) => `(${items.join(", ")}${items.length === 1 ? "," : ""})`;
const realOf = ({ name, complex }: Variable) => (complex ? `${name}.real` : name);
const indexed = (name: string, axis: number, index: string) => `${name}[${":, ".repeat(axis)}${index}]`;

/** A vector laid along an axis of `x`. */
export function along(vector: string, { shape }: Variable, axis: number) {
  const following = shape.length - 1 - axis;
  return following === 0 ? vector : `(${vector})[:${", None".repeat(following)}]`;
}

function sliceOf({ draws, n }: Setting) {
  const start = draws.integer(0, (n - 1) >> 1);
  const stop = draws.integer(Math.max(start + 1, n >> 1), n);
  return draws.pick([`${start}:${stop}`, `${start - n}:`, `:${stop}`, `${start}::2`, "::-1", `${stop - 1}::-2`, "::3"]);
}

const norm = (draws: Draws) => draws.pick(["", ", norm='ortho'", ", norm='ortho'", ", norm='forward'"]);
const resized = (draws: Draws, n: number) => Math.max(2, draws.pick([n, 2 * n, n + 1, n >> 1, draws.size(40)]));

/** With the number of transforms in each. */
export const TRANSFORMS: [number, Step][] = [
  [
    1,
    ({ draws, x, axis, n }) => {
      const name = draws.pick(["fft", "ifft", "irfft", "hfft", ...(x.complex ? [] : ["rfft", "rfft", "ihfft"])]);
      const length = n < 2 || draws.oneIn(3) ? resized(draws, n) : "None";
      return `${draws.pick(["", "np.fft.", "scipy.fft."])}${name}(${x.name}, ${length}, axis=${axis}${norm(draws)})`;
    },
  ],
  [
    1,
    (setting) => {
      const { draws, x } = setting;
      const name = draws.pick(["fftn", "ifftn", "irfftn", "hfftn", ...(x.complex ? [] : ["rfftn", "rfftn", "ihfftn"])]);
      const axes = someAxes(setting, 3);
      const sizes = axes.map((axis) => x.shape[axis] as number);
      const s = sizes.includes(1) || draws.oneIn(3) ? tuple(sizes.map((n) => resized(draws, n))) : "None";
      return `${axes.length === 2 ? name.replace(/n$/, "2") : name}(${x.name}, ${s}, ${tuple(axes)}${norm(draws)})`;
    },
  ],
  [
    1,
    (setting) => {
      const { draws, x } = setting;
      const axes = someAxes(setting, 2);
      const type = draws.integer(axes.some((axis) => x.shape[axis] === 1) ? 2 : 1, 4);
      const call = axes.length > 1 ? `n(${x.name}, axes=${tuple(axes)}` : `(${x.name}, axis=${axes[0]}`;
      const orthogonalize = x.complex ? "" : draws.pick(["", "", ", orthogonalize=True", ", orthogonalize=False"]);
      return `${draws.pick(["dct", "idct", "dst", "idst"])}${call}, type=${type}${norm(draws)}${orthogonalize})`;
    },
  ],
  [2, ({ x, axis, partner }) => `ifft(fft(${x.name}, axis=${axis}) * ${partner()}, axis=${axis})`],
  [
    2,
    ({ x, axis, n, input }) =>
      `irfft(rfft(${realOf(x)}, axis=${axis}) * ${along(input([(n >> 1) + 1]), x, axis)}, ${n}, axis=${axis})`,
  ],
  [
    2,
    (setting) => {
      const { draws, x, input } = setting;
      const axes = someAxes(setting, 2);
      const kernel = input(x.shape.map((size, axis) => (axes.includes(axis) ? draws.integer(1, size as number) : 1)));
      const mode = `mode='${draws.pick(["full", "same", "valid"])}'`;
      const name = draws.pick(["convolve", "correlate", "fftconvolve"]);
      return `${name}(${x.name}, ${kernel}, ${mode}${name === "fftconvolve" ? `, axes=${tuple(axes)}` : ""})`;
    },
  ],
  [
    2,
    ({ draws, x, axis, n, y }) => {
      if (n < 8) return undefined;
      const frame = draws.integer(4, Math.min(16, n));
      const window = draws.pick(["hann", "hamming", "blackman"]);
      const padded = draws.oneIn(3) ? `, fftLength=${frame + 3}, pad='constant'` : "";
      const framing = `frame=${frame}, hop=${draws.integer(1, frame >> 1)}, window='${window}', axis=${axis}${padded}`;
      const spectra = `stft(${realOf(x)}, ${framing})`;
      return draws.oneIn(2) ? spectra : `istft((${y} := ${spectra}) / (1 + abs(${y})), ${framing})`;
    },
  ],
];

/** A jump is put where no exact value of the data, such as a zero from padding, can lie. */
const OF_ANY = [
  ...["abs(#)", "conj(#)", "#.real", "-#", "square(#)", "# ** 3", "abs(#) ** 2", "1j * #", "# / 3", "exp(0.5 * #)"],
  ...["sin(#)", "cos(#)", "tanh(0.3 * #)", "sqrt(# + 4)", "log(# + 5)", "log10(1 + abs(#))", "log1p(abs(#))"],
  ...["# / (1 + abs(#))", "angle(# + 3 + 1j)", "sign(# + 0.137)", "(1 + abs(#)) ** 0.7", "(# + 4) ** -2", "1.5 ** #"],
  ...["# * exp(1j * abs(#))", "imag(# * (1 + 2j))", "where(abs(#) > 0.437, #, 0.25)"],
];
const OF_REALS = [
  ...["exp(2j * pi * #)", "maximum(#, 0.1)", "minimum(0.2, #)", "clip(#, -0.3, 0.4)", "floor(3 * # + 0.137)"],
  ...["arctan2(#, 2)", "(# + 0.137) % 0.75", "(# + 0.137) // 0.3", "# * ((# > -0.37) & ~(# >= 0.61) | (# < -0.9137))"],
];

/** Breaks the ties that symmetry and padding make along an axis. */
export const untied = ({ x, axis, n }: Setting) =>
  `${realOf(x)} + ${along(`0.1 * cos(1.7 * arange(${n}) + 0.3)`, x, axis)}`;

const pointwise: Step = ({ draws, x }) =>
  draws.pick(x.complex ? OF_ANY : [...OF_ANY, ...OF_REALS]).replaceAll("#", x.name);

const combination: Step = ({ draws, x: { name }, partner }) =>
  draws.pick([
    () => `${name} + ${partner()}`,
    () => `${partner()} - ${name}`,
    () => `${name} * ${partner()}`,
    () => `${name} * conj(${partner()})`,
    () => `${name} / (1 + abs(${partner()}))`,
    () => `where(real(${partner()}) > 0.137, ${name}, ${partner()})`,
  ])();

const reduction: Step = (setting) => {
  const { draws, x } = setting;
  const axes = draws.oneIn(4) ? [0] : someAxes(setting, 2);
  const name = draws.pick(x.complex ? ["sum", "mean"] : ["sum", "mean", "max", "min"]);
  const options = `axis=${axes.length > 1 ? tuple(axes) : axes[0]}`;
  if (draws.oneIn(2)) return `${x.name} + 0.5 * ${x.name}.${name}(${options}, keepdims=True)`;
  return `${name}(${x.name}, ${options})`;
};

const LETTERS = "abcdefghijklmnop";

export const STEPS: Step[] = [
  ...[pointwise, pointwise, pointwise, combination, combination, combination, reduction, reduction],
  (setting) => indexed(setting.x.name, setting.axis, sliceOf(setting)),
  ({ draws, x, axis, n }) => indexed(x.name, axis, draws.pick([`${draws.integer(-n, n - 1)}`, `${n >> 1}, None`])),
  ({ draws, x, axis, n }) =>
    draws.pick([
      `roll(${x.name}, ${draws.integer(-n, 2 * n)}, axis=${axis})`,
      `flip(${x.name}, ${axis})`,
      `${draws.pick(["fftshift", "ifftshift"])}(${x.name}, axes=${axis})`,
    ]),
  ({ draws, x, axis }) => {
    const widths = x.shape.map((_, at) => tuple(at === axis ? [draws.integer(0, 5), draws.integer(0, 5)] : [0, 0]));
    const mode = draws.pick(["'constant'", "constant_values=0.5", "'reflect'", "'symmetric'", "'wrap'", "'edge'"]);
    return `pad(${x.name}, ${tuple(widths)}, ${mode})`;
  },
  ({ draws, x, axis }) => {
    const other = draws.pick(fixedAxes(x));
    return draws.pick([`swapaxes(${x.name}, ${axis}, ${other})`, `moveaxis(${x.name}, ${axis}, -1)`]);
  },
  ({ draws, x, axis, n }) => {
    const factor = [3, 2, 5].find((each) => n % each === 0) ?? 1;
    const merges = typeof x.shape[axis + 1] === "number" && draws.oneIn(2);
    const sizes = x.shape.map((_, at) => `${x.name}.shape[${at}]`);
    if (!x.shape.slice(1).every((size) => typeof size === "number")) return undefined;
    return `${x.name}.reshape(${(merges ? sizes.toSpliced(axis, 2, "-1") : sizes.toSpliced(axis, 1, "-1", `${factor}`)).join(", ")})`;
  },
  (setting) => {
    const { draws, x, axis, partner } = setting;
    if (draws.oneIn(2)) return `stack([${x.name}, ${x.name} * ${partner()}], axis=${draws.integer(1, x.shape.length)})`;
    return `concatenate((${indexed(x.name, axis, sliceOf(setting))}, ${x.name} + ${partner()}), axis=${axis})`;
  },
  ({ draws, x, axis, n }) =>
    indexed(`sliding_window_view(${x.name}, ${draws.integer(1, n)}, axis=${axis})`, axis, `::${draws.integer(1, 4)}`),
  (setting) => {
    const { draws, x, axis, y } = setting;
    const index = sliceOf(setting);
    const change = draws.pick(["= 0", "= 0.75", "*= -2", `= 0.5 * ${indexed(x.name, axis, index)} ** 2`]);
    return [`${y} = ${x.name}.copy()`, `${indexed(y, axis, index)} ${change}`];
  },
  ({ draws, x, axis, n, input }) => {
    const columns = draws.integer(1, 6);
    if (axis === x.shape.length - 1 && draws.oneIn(2)) return `${x.name} @ ${input([n, columns])}`;
    const labels = LETTERS.slice(0, x.shape.length);
    return `einsum('${labels},z${labels[axis]}->${labels.replace(labels[axis], "z")}', ${x.name}, ${input([columns, n])})`;
  },
  (setting) => {
    const { draws, x, axis, n } = setting;
    const peak = `${draws.pick(["argmax", "argmin"])}(${untied(setting)}, axis=${axis}, keepdims=True)`;
    const count = `sum(abs(${x.name}) > 0.437, axis=${axis}, keepdims=True)`;
    return `${x.name} + ${draws.pick([`(${peak} + 1) % ${n}`, `${count} // 2`])} / ${n}`;
  },
  ({ draws, x, y, partner }) => [
    `${y} = ${x.name}`,
    `for step in range(${draws.integer(1, 4)}):`,
    `    ${y} = 0.5 * ${y} * ${partner()} + (cos(${y}.real) if step % 2 else step / 4)`,
  ],
  ({ x, y, partner }) => [
    `def parts_${y}(a, b, gain=2):`,
    "    return a + b, gain * a",
    `${y}, other = parts_${y}(${x.name}, b=${partner()})`,
    `${y} += other`,
  ],
];

/** An expression of constants that runs along an axis. */
export const constantVector = (draws: Draws, n: number) =>
  draws.pick([
    `linspace(-1, 1.5, ${n})`,
    `(1 + fftfreq(${n}))`,
    `get_window('hamming', ${n})`,
    `exp(-1j * pi * arange(${n}) ** 2 / ${n})`,
    `(1.0 * (arange(${n}) % 3 != 1))`,
    `array([${draws.weights(n).join(", ")}])`,
  ]);
