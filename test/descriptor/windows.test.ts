import { describe, expect, test } from "vitest";
import { namedWindow, WINDOW_SPELLINGS } from "../../compiler/descriptor/windows.ts";
import { windowOf } from "../../compiler/reference/windows.ts";
import { windowValues } from "../../runtime/extensions/windows.ts";
import { hasScipy, python } from "../support/python/python.ts";

const LENGTHS = [1, 2, 3, 8, 13];

function parametersOf(spelling: string) {
  if (spelling.startsWith("tuk")) return [undefined, -1, 0, 0.3, 1, 2];
  if (spelling.startsWith("k")) return [0, 8.6, -3, 700];
  return spelling.startsWith("g") ? [0.7, 40] : [undefined];
}

const WINDOWS = WINDOW_SPELLINGS.flatMap((spelling) =>
  parametersOf(spelling).map((parameter) => (parameter === undefined ? spelling : ([spelling, parameter] as const))),
);

describe.runIf(hasScipy())("every spelling of a window gives SciPy's values", () => {
  test.each([
    ["at run time", (window, length) => windowValues(namedWindow("window", window), length)],
    ["in the reference", windowOf],
  ])("%s", async (_, valuesOf) => {
    for (const window of WINDOWS) {
      const spelled = JSON.stringify(window).replace("[", "(").replace("]", ")");
      const source = `y = np.concatenate([scipy.signal.get_window(${spelled}, n) for n in [${LENGTHS}]])`;
      const { arrays, error } = await python(source, {}, ["y"]);
      expect(error).toBeUndefined();
      const expected = [...(arrays?.y.data ?? [])].map((value) => expect.closeTo(value, 13));
      expect(
        LENGTHS.flatMap((length) => [...valuesOf(window, length)]),
        spelled,
      ).toEqual(expected);
    }
  });
});

test("a suffix overrides the default symmetry", () => {
  expect(namedWindow("window", "hann", true)).toEqual({ name: "hann", symmetric: true });
  expect(namedWindow("window", "hann_periodic", true)).toEqual({ name: "hann" });
});
