/**
 * The f64 types and functions as users see them.
 *
 * To a kernel, an emulated double is a vector of integers, on which `+` compiles and gives nonsense. Users get a struct
 * around it, which has the same size and alignment, and which no operator or builtin accepts. Each name here is a
 * public name with a prefix: a hook's text is renamed to use them, and `f64Prelude` takes the prefix off.
 */

export const OPAQUE_PREFIX = "opaque_";

type NumberType = "Real" | "Complex";
type Signature = [parameters: string[], result: string];

const sharing = (prefix: string, names: string[], signature: Signature): [string, Signature][] =>
  names.map((name) => [`${prefix}_${name}`, signature]);

const PUBLIC_FUNCTIONS: [name: string, Signature][] = [
  ...sharing("real", ["add", "sub", "mul", "div", "atan2"], [["Real", "Real"], "Real"]),
  ...sharing("real", ["neg", "sqrt", "sin", "cos", "exp", "log"], [["Real"], "Real"]),
  ["real_from_i32", [["i32"], "Real"]],
  ["real_from_f32", [["f32"], "Real"]],
  ["real_to_f32", [["Real"], "f32"]],
  ["real_from_double", [["vec2u"], "Real"]],
  ["real_to_double", [["Real"], "vec2u"]],
  ...sharing("complex", ["re", "im"], [["Complex"], "Real"]),
  ...sharing("complex", ["add", "sub", "mul", "div"], [["Complex", "Complex"], "Complex"]),
  ["complex_conj", [["Complex"], "Complex"]],
  ["complex_scale", [["Complex", "Real"], "Complex"]],
];

/** What hooks and users' own kernels may rely on, in every precision. */
export const PUBLIC_NAMES: readonly string[] = ["Real", "Complex", ...PUBLIC_FUNCTIONS.map(([name]) => name)];

/** The functions that convert a kernel's value to the opaque type, and back. */
export const wrapper = (type: NumberType): string => `fft_wrap_${type.toLowerCase()}`;
export const unwrapper = (type: NumberType): string => `fft_unwrap_${type.toLowerCase()}`;

const isNumberType = (type: string): type is NumberType => type === "Real" || type === "Complex";

function opaqueFunction([name, [parameters, result]]: [string, Signature]): string {
  const opaque = (type: string): string => (isNumberType(type) ? OPAQUE_PREFIX + type : type);
  const declared = parameters.map((type, place) => `${"ab"[place]}: ${opaque(type)}`);
  const operands = parameters.map((type, place) =>
    isNumberType(type) ? `${unwrapper(type)}(${"ab"[place]})` : "ab"[place],
  );
  const call = `${name}(${operands.join(", ")})`;
  return `fn ${OPAQUE_PREFIX}${name}(${declared.join(", ")}) -> ${opaque(result)} {
  return ${isNumberType(result) ? `${wrapper(result)}(${call})` : call};
}`;
}

/** What a hook's `Complex(re, im)` is rewritten to call. With one member, the struct keeps a vector's alignment. */
export const COMPLEX_CONSTRUCTOR = "opaque_complex";

export const OPAQUE = /* wgsl */ `
struct opaque_Real { fft_raw: Real }
struct opaque_Complex { fft_raw: Complex }
fn opaque_complex(re: opaque_Real, im: opaque_Real) -> opaque_Complex {
  return opaque_Complex(Complex(re.fft_raw, im.fft_raw));
}
fn fft_wrap_real(x: Real) -> opaque_Real { return opaque_Real(x); }
fn fft_unwrap_real(x: opaque_Real) -> Real { return x.fft_raw; }
fn fft_wrap_complex(z: Complex) -> opaque_Complex { return opaque_Complex(z); }
fn fft_unwrap_complex(z: opaque_Complex) -> Complex { return z.fft_raw; }
${PUBLIC_FUNCTIONS.map(opaqueFunction).join("\n")}
`;

/**
 * A user's own shader cannot be rewritten, so there `Complex(re, im)` needs a struct of two members. Hooks avoid this
 * one: naga refuses it in a uniform, and ignores the `@align` when it is a member of another struct.
 */
export const STANDALONE_COMPLEX = /* wgsl */ `
struct opaque_Complex { @align(16) fft_re: opaque_Real, fft_im: opaque_Real }
fn fft_wrap_complex(z: Complex) -> opaque_Complex {
  return opaque_Complex(fft_wrap_real(complex_re(z)), fft_wrap_real(complex_im(z)));
}
fn fft_unwrap_complex(z: opaque_Complex) -> Complex { return Complex(fft_unwrap_real(z.fft_re), fft_unwrap_real(z.fft_im)); }
`;
