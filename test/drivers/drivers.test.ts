/** A sample of `npm run check:drivers`, without Mali, whose compiler needs an emulator. */
import { describe, expect, test } from "vitest";
import { compile } from "../../compiler/index.ts";
import { LISTED, select } from "../bench/cases.ts";
import { COMPILERS, statisticsOf } from "./compilers.ts";
import { surveyOf } from "./survey.ts";
import { canUnpack } from "./unstable.ts";

/** In NVIDIA's plans these spill on the M1 or on Adreno. */
const HARD = select(LISTED, { name: ["fft 1024", "fft 16384", "fft 509", "fft 4093", "fft 1021 f64"] });

const descriptorOf = (name: string) => select(LISTED, { name: [name] })[0].descriptor;

const spillsOf = (compiler, shaders: string[]) => statisticsOf(compiler, shaders).map(({ spills }) => spills);

describe.runIf(process.env.FFTGEN_CI || canUnpack())("Mesa's compilers", () => {
  test.for(["m1", "a740", "rdna3"] as const)("for %s spill in no plan of its own, nor in a generic one", (compiler) => {
    for (const { name, descriptor } of HARD)
      for (const gpu of [COMPILERS[compiler].gpu, "generic"] as const) {
        const { shaders } = surveyOf(descriptor, gpu);
        expect(spillsOf(compiler, shaders), `${name} for ${gpu}`).toEqual(shaders.map(() => 0));
      }
  });

  test.for(["m1", "a740"] as const)("for %s do report the spills of a plan that is too large", (compiler) => {
    expect(spillsOf(compiler, surveyOf(descriptorOf("fft 16384"), "nvidia").shaders)[0]).toBeGreaterThan(0);
  });

  test("for the M1 take about as many registers as the IR foretells", () => {
    for (const name of ["fft 1024", "fft 16384", "fft 509", "fft 4093"]) {
      const { shaders, pressures } = surveyOf(descriptorOf(name), "generic");
      for (const [place, { registers }] of statisticsOf("m1", shaders).entries())
        expect(Math.abs(registers - pressures[place]), name).toBeLessThan(16);
    }
  });

  test("spill nothing in a plan of NVIDIA's that a module gives to every adapter", () => {
    const [only, ...others] = compile(descriptorOf("fft 1000"), { target: "desktop" }).variants;
    expect(others).toEqual([]);
    for (const compiler of ["m1", "a740", "rdna3"]) expect(spillsOf(compiler, [only.dispatches[0].code])).toEqual([0]);
  });
});
