import { describe, test } from "vitest";
import { hasSoftware, testDevice } from "../support/device.ts";
import { checkKernelDoubles, checkPublicDoubles } from "./double-cases.ts";
import { checkDoubleMath, checkSingleMath } from "./math-cases.ts";
import { checkHalves, checkSingles } from "./single-cases.ts";

/** SwiftShader's `fma` rounds twice, and it is slow to compile the integer arithmetic. */
const ADAPTERS = [
  { software: "lavapipe", arithmetics: ["fma", "split", "integer"] },
  { software: "swiftshader", arithmetics: ["split"] },
] as const;

for (const { software, arithmetics } of ADAPTERS) {
  describe.runIf(hasSoftware(software))(software, () => {
    const device = () => testDevice("own", software);
    test("the f32 functions agree with doubles", async () => checkSingles(await device()));
    test("the f32 math functions follow NumPy", async () => checkSingleMath(await device()));
    test.each(arithmetics)("%s: the math functions follow NumPy", async (name) =>
      checkDoubleMath(await device(), name),
    );
    test("halves round to nearest even, and unpack exactly", async () => checkHalves(await device()));
    test.each(arithmetics)("%s: f64Prelude holds its bounds over the whole range", async (name) =>
      checkPublicDoubles(await device(), name),
    );
    test.each(arithmetics)("%s: scaling, output values and pairs", async (name) =>
      checkKernelDoubles(await device(), name),
    );
  });
}
