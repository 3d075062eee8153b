import { describe, expect, test } from "vitest";
import { SOURCE_LIMITS } from "../../../compiler/pipeline/python/limits.ts";
import { DescriptorError, LimitError } from "../../../runtime/errors.ts";
import { refusalOf } from "./harness.ts";

/** Each source has a § before the place that is to be reported, and comes with some words of the message. */
const REFUSED: Record<string, [string, string][]> = {
  "what is not Python": [
    ["y = v +§", "not valid Python"],
    ["y = fft(v)§)", "brackets"],
    ["a = 1\n  §y = v", "indented"],
    ["  a = 1\n§y = v", "indented"],
    ["if True:\n\ta = 1\n        §y = v", "indented"],
    ["y = §012", "leading zeros"],
    ["y = §1__0", "underscores"],
    ["y = get_window(§'hann, 8\n)", "does not end"],
    ["y = §v→ + 1", "not a name"],
    ["y = 1 §<> 2", "!="],
    ["y = 1 < §not 2", "parentheses"],
    ["y = fft(n=4, §v)", "follows a keyword"],
    ["y = fft(v, n=4, §n=5)", "twice"],
    ["def f(a=1, §b): pass", "default"],
    ["§fft(v) = 1", "cannot be assigned"],
    ["§return v", "outside a function"],
    ["§break", "outside a loop"],
  ],
  "what is outside the subset": [
    ["§while True: pass", "for step in range(N)"],
    ["def f():\n    §global y", "return the new one"],
    ["§class A: pass", "not supported"],
    ["y = §{1: 2}", "tuple"],
    ["y = sum(§v for i in range(2))", "square brackets"],
    ["y = v§[v > 0]", "where(mask"],
    ["y = v§[[0, 1]]", "Use slices"],
    ["y = m§[argmax(u)]", "Use slices"],
    ["y = §fftt(v)", "Did you mean `fft`"],
    ["y = np.§arrange(3)", "Did you mean `arange`"],
    ["y = np.§cumsum(v)", "`numpy.cumsum` is not supported in a pipeline. Write it with"],
    ["y = np.§mgrid[:2, :3]", "meshgrid"],
    ["§print(v)", "Remove it"],
    ["v§[v > 0] = v", "where(mask"],
    ["y = np.fft.§dct(v)", "not supported"],
    ["y = §__proto__", "not an input"],
    ["y = v.§constructor", "not supported"],
    ["import os\ny = §os.sep", "not supported"],
    ["§from pylab import *", "Remove it"],
    ["y = §sum(v, out=v)", "no argument `out`"],
    ["y = §pad(v, 1, 'mean')", "'reflect'"],
    ["y = §einsum('ii', m[:, :6])", "repeats"],
    ["y = §maximum(w, 0)", "complex"],
    ["y = v.§astype(int)", "floor"],
    ["y = §fft(v[:0])", "empty"],
    ["§y = v[5:2]", "empty"],
    ["§a = v", "without assigning the output `y`"],
    ["§y = v, v", "tuple"],
  ],
  "what NumPy or Python refuses": [
    ["y = v §+ u", "(12,) and (5,) do not broadcast"],
    ["v §+= 1j", "a = a + b"],
    ["a = arange(3)\na §/= 2", "float values"],
    ["v §+= m[:, :1]", "shape"],
    ["y = (v > 0) §- (v > 1)", "truth values"],
    ["y = v > 0 §& v < 1", "parentheses"],
    ["y = 0 §< v < 1", "where(condition"],
    ["y = §v > 0 and v < 1", "`&`"],
    ["y = arange(3) §** -1", "negative powers"],
    ["y = 1 §// 0", "divides by zero"],
    ["y = §zeros(12 / 2)", "`//`"],
    ["y = §rfft(w)", "takes reals"],
    ["y = §fft(m, axis=2)", "Use -2 to 1"],
    ["y = v§[12]", "outside"],
    ["v§[u > 0] = 0", "cannot index the sizes (12,)"],
    ["y = §round(v)", "np.round"],
    ["y = v.§reshape(5, -1)", "cannot become"],
    ["y = m §@ m", "columns"],
    ["y = §convolve(m[:1], m[:, :3], 'valid')", "at least as large"],
    ["a = sliding_window_view(v, 3)\na§[0] = 1", "read-only"],
    ["v.§imag = 1", "complex array"],
    ["def f():\n    v = §v + 1\nf()", "before this function assigns it"],
    ["abs = 2\ny = §abs(v)", "not a function"],
    ["§a, b = m.shape + (1,)", "3 values for 2 names"],
    ["if len(v) > 4:\n    §raise ValueError(f'{len(v)} is too long')", "12 is too long"],
  ],
  "what would have another meaning": [
    ["a = v[1:]\na += 1\ny = 2 §* v", "line 2 changes in place"],
    ["a = v.reshape(3, 4)\nv[0] = 1\ny = §fft(a)", ".copy()"],
    ["m[0][1] = 5\n§y = m", "a[i, j] = b"],
    ["z.real[0] = 5\n§y = z", "share memory"],
    ["v§[0] = 1j", "imaginary part"],
    ["a = array(1.0)\na §+= 1", "no axes"],
    ["y = §sqrt(v > 0)", "* 1.0"],
    ["y = argmax(v) §* 2 ** 30", "32 bits"],
    ["y = arange(10) §** 30", "2 ** 53"],
    ["y = [1, 2] §* int64(2)", "does not apply"],
    ["y = §max(g, 0)", "depend on the inputs"],
    ["y = §max(v, 0.0)", "maximum(a, b)"],
    ["import numpy as np\ny = §sum(m)", "np.sum"],
    ["y = §sum([v, v])", "np.sum"],
    ["y = scipy.signal.§stft(v)", "fftgen's own"],
    ["from scipy.signal import *\ny = §square(v)", "square wave"],
    ["y = §dct(w, orthogonalize=True)", "SciPy ignores"],
  ],
  "what is not known when it is compiled": [
    ["y = §fftn(b)", "null size batch"],
    ["y = §rfft(t)", "null size length"],
    ["for i in §range(len(b)): pass", "Python numbers and declared sizes"],
    ["y = 1 if len(b) §> 2 else 0", "Declare"],
    ["y = 1 if §g > 0 else 0", "where(condition"],
    ["y = t.§reshape(-1, 4)", "null size"],
    ["y = b §+ c[:, :, :1]", "(batch, 4, 6)"],
    ["y = §concatenate([b, b])", "null size"],
    ["b§[-1] = 0", "end of a null axis"],
  ],
  "what the stft ops and the templates refuse": [
    ["y = §stft(v, frame=64)", "needs at least 33 samples"],
    ["y = §istft(z, frame=12, center=False)", "cannot be inverted"],
    ["y = §stft(v, frame=4, window=k)", "depends on no input"],
    ["y = §istft(z, frame=8)", "7 bins"],
    ["y = §get_window('han n', 8)", "must be one of"],
    ["a = 1\ny = 2 * §hilbert(w)", "in `hilbert`"],
  ],
};

describe.each(Object.entries(REFUSED))("refuses %s, with its line and column", (_, cases) => {
  test.each(cases)("%j", (marked, words) => {
    const before = marked.split("§")[0].split("\n");
    const [line, column] = [before.length, (before.at(-1) as string).length + 1];
    const error = refusalOf(marked.replace("§", ""));
    expect(error).toBeInstanceOf(DescriptorError);
    expect(error.message).toContain(words);
    expect(error.message).toContain(`line ${line}, column ${column}`);
    expect(error).toMatchObject({ line, column });
  });
});

test("counts columns in the text as given, and shows the place", () => {
  expect(refusalOf("\uFEFF\r\n    a = v\r\n    y = a + q\r\n").message).toMatch(
    /^`source` line 3, column 13: `q` is not .*\n {2}y = a \+ q\n {10}\^$/,
  );
});

test.each([
  ["characters", `y = v${" ".repeat(SOURCE_LIMITS.characters)}`],
  ["nested beyond", `y = ${"(".repeat(200)}v${")".repeat(200)}`],
  ["nested beyond", `y = ${"not ".repeat(200)}1`],
  ["too deep", `y = ${"-".repeat(50_000)}v`],
  ["Calls are nested", "def f(a):\n    return f(a)\ny = f(v)"],
  ["expressions are nested", `def f(a):\n    return ${"-".repeat(90)}f(a)\ny = f(v)`],
  ["iterations", "for i in range(1000):\n    for j in range(1000): pass"],
  ["steps", "for i in range(10 ** 12): pass"],
  ["steps", "def f(n):\n    return n and f(n - 1) + f(n - 1)\ny = f(30)"],
  ["steps", "a = [1, 2]\nfor i in range(25): a = [a, a]\ny = array(a)"],
  ["steps", "a = 'a'\nfor i in range(99): a += a"],
  ["array operations", "for i in range(50000): v = sin(cos(exp(v)))"],
  ["axes", "for i in range(99): v = v[None]"],
  ["axes", "a = [1]\na[0] = a\ny = array(a)"],
  ["beyond the limits", "y = zeros((2 ** 30, 2 ** 30))"],
  ["points", "y = fft(v, 2 ** 29)"],
  ["bits", "y = 9 ** 9 ** 9"],
  ["operators", "n = len(b)\nfor i in range(99): n = n + n"],
])("refuses a source past a limit: %s", { timeout: 30_000 }, (words, source) => {
  const error = refusalOf(source);
  expect(error).toBeInstanceOf(LimitError);
  expect(error.message).toContain(words);
  expect(error.line).toBeGreaterThan(0);
});
