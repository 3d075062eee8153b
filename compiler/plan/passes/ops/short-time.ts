/** The STFT is a real transform whose load cuts and windows frames; its inverse adds one pass to overlap them. */
import type { Task, Window } from "../../../descriptor/problem.ts";
import { windowFormula } from "../../../recipe/formulas.ts";
import { affine, whole } from "../../../recipe/maps.ts";
import { axisName, sizeOf } from "../../../recipe/shape.ts";
import type { UntiledStep } from "../../../recipe/steps.ts";
import { gathering, invert, surround } from "../../algorithms/axis-algorithm.ts";
import { realAlgorithms } from "../../algorithms/real.ts";
import { attachEnds, FRAMES, scaling } from "../boundary.ts";
import { rescaleOnLoad, rescaleOnStore, rescaling, transformLift } from "../headroom.ts";
import { joinAxisPasses, partitionIntoPasses } from "../partition.ts";
import { type CandidatePlan, emptyPass, type UntiledPass } from "../untiled-pass.ts";
import type { Setting } from "./setting.ts";

/** The window over a power of two near its peak. The inverse multiplies by a window twice, which could leave f32's range. */
function normalized(window: Window): { weights: Window; unit: number } {
  if (!Array.isArray(window)) return { weights: window, unit: 1 };
  const peak = window.reduce((most, weight) => Math.max(most, Math.abs(weight)), 0);
  const unit = 2 ** Math.round(Math.log2(peak));
  return { weights: window.map((weight) => weight / unit), unit };
}

export function shortTimePlans(
  { problem, boundary, budget }: Setting,
  task: Extract<Task, { kind: "shortTime" }>,
): CandidatePlan[] {
  const { frame, hop, padding, inverse } = task;
  const dim = axisName(task.axis);
  const [signal, spectrum] = inverse ? [boundary.output, boundary.input] : [boundary.input, boundary.output];
  const time = { name: dim, size: sizeOf(signal.dims, dim) };
  const frames = { name: FRAMES, size: sizeOf(spectrum.dims, FRAMES) };
  const [samples] = whole(dim, frame);
  const { weights, unit } = inverse ? normalized(task.window) : { weights: task.window, unit: 1 };
  const window = windowFormula(weights, frame);
  const windowing: UntiledStep = { kind: "multiply", by: window, at: [samples], conjugate: false };
  const framing = gathering(
    affine(dim, time.size, [{ ...frames, weight: hop }, samples], -padding, padding > 0 ? "reflect" : "zero"),
  );

  return partitionIntoPasses([{ routes: realAlgorithms(dim, frame, budget), innermost: true }], budget).map((cut) => {
    const [route] = cut.routes;
    const lift = transformLift(problem, route.axisPasses, frame);
    const finishing = inverse ? [] : [...scaling(problem.scale), ...rescaling(-lift)];
    let drafts: UntiledPass[];
    if (inverse) {
      const scaled = surround(route, [{ kind: "scale", factor: problem.scale / unit }, windowing], []);
      const overlap: UntiledStep = { kind: "overlapAdd", frames, samples, time, hop, padding, window };
      drafts = [
        ...rescaleOnStore(invert(joinAxisPasses(cut, [scaled])), -lift),
        { ...emptyPass(), prologue: [overlap] },
      ];
    } else drafts = joinAxisPasses(cut, [surround(route, [framing, windowing], [])]);
    return {
      algorithms: [route.name],
      estimate: cut.estimate,
      drafts: attachEnds(rescaleOnLoad(drafts, lift), problem, boundary, budget, finishing),
      setup: [],
    };
  });
}
