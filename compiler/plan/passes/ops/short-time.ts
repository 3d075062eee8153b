/** The STFT is a real transform whose load cuts and windows frames; its inverse adds one pass to overlap them. */
import type { Task } from "../../../descriptor/problem.ts";
import { windowFormula } from "../../../recipe/formulas.ts";
import { affine, whole } from "../../../recipe/maps.ts";
import { axisName, sizeOf } from "../../../recipe/shape.ts";
import type { DraftStep } from "../../../recipe/steps.ts";
import { gathering, invert, surround } from "../../algorithms/axis-algorithm.ts";
import { realRoutes } from "../../algorithms/real.ts";
import { attachEnds, FRAMES } from "../boundary.ts";
import { cutIntoPasses, joinSegments } from "../partition.ts";
import { type Draft, emptyDraft, type Outline } from "../untiled-pass.ts";
import type { Setting } from "./setting.ts";

export function shortTimeOutlines(
  { problem, boundary, room }: Setting,
  task: Extract<Task, { kind: "shortTime" }>,
): Outline[] {
  const { frame, hop, padding, inverse } = task;
  const dim = axisName(task.axis);
  const [signal, spectrum] = inverse ? [boundary.output, boundary.input] : [boundary.input, boundary.output];
  const time = { name: dim, size: sizeOf(signal.dims, dim) };
  const frames = { name: FRAMES, size: sizeOf(spectrum.dims, FRAMES) };
  const [samples] = whole(dim, frame);
  const window = windowFormula(task.window, frame);
  const windowing: DraftStep = { kind: "multiply", by: window, at: [samples], conjugate: false };
  const framing = gathering(
    affine(dim, time.size, [{ ...frames, weight: hop }, samples], -padding, padding > 0 ? "reflect" : "zero"),
  );

  return cutIntoPasses([{ routes: realRoutes(dim, frame, room), innermost: true }], room).map((cut) => {
    const [route] = cut.routes;
    let drafts: Draft[];
    if (inverse) {
      const scaled = surround(route, [{ kind: "scale", factor: problem.scale }, windowing], []);
      const overlap: DraftStep = { kind: "overlapAdd", frames, samples, time, hop, padding, window };
      drafts = [...invert(joinSegments(cut, [scaled])), { ...emptyDraft(), prologue: [overlap] }];
    } else drafts = joinSegments(cut, [surround(route, [framing, windowing], [])]);
    return {
      algorithms: [route.name],
      estimate: cut.estimate,
      drafts: attachEnds(drafts, problem, boundary, room, inverse ? 1 : problem.scale),
      setup: [],
    };
  });
}
