/** Complex, real and trigonometric transforms over any axes. */
import type { Task, TransformedAxis } from "../../../descriptor/problem.ts";
import { productOf } from "../../../math/number-theory.ts";
import { windowFormula } from "../../../recipe/formulas.ts";
import { arrange, whole } from "../../../recipe/maps.ts";
import { axisName } from "../../../recipe/shape.ts";
import type { UntiledStep } from "../../../recipe/steps.ts";
import {
  type AxisAlgorithm,
  conjugateWork,
  gathering,
  invert,
  surround,
  transposeSteps,
} from "../../algorithms/axis-algorithm.ts";
import { complexAlgorithms } from "../../algorithms/complex.ts";
import { binsOf, realAlgorithms } from "../../algorithms/real.ts";
import { trigonometricAlgorithms } from "../../algorithms/trigonometric.ts";
import { attachEnds, scaling } from "../boundary.ts";
import { rescaleOnLoad, rescaling, transformLift } from "../headroom.ts";
import { joinAxisPasses, partitionIntoPasses } from "../partition.ts";
import type { CandidatePlan } from "../untiled-pass.ts";
import { inMemoryOrder, type Setting } from "./setting.ts";

type TransformTask = Extract<Task, { axes: TransformedAxis[] }>;

export function transformPlans(setting: Setting, task: TransformTask): CandidatePlan[] {
  const { problem, boundary } = setting;
  const budget = { ...setting.budget, shared: task.axes.length > 1 };
  const halved = task.kind === "real" ? task.axes.at(-1) : undefined;
  // An inverse real transform is planned as the forward one, and then run backwards.
  const backwards = task.kind === "real" && task.inverse;

  const upfront: UntiledStep[] = [];
  const axes = inMemoryOrder(setting, task.axes, halved).map(({ axis, length, window, innermost }) => {
    const dim = axisName(axis);
    const isHalved = axis === halved?.axis;
    const stored = problem.input.shape[axis] as number;
    const needed = isHalved && backwards ? binsOf(length) : length;
    const enter = arrange(dim, stored, needed, problem.input.shift && !isHalved).map(gathering);
    const leave = arrange(dim, length, length, problem.output.shift && !isHalved).map(gathering);
    if (window)
      upfront.push({ kind: "multiply", by: windowFormula(window, stored), at: whole(dim, stored), conjugate: false });
    // A crop comes as early as it can, and padding as late.
    if (needed < stored) upfront.push(...enter.splice(0));
    const routes =
      task.kind === "trigonometric"
        ? trigonometricAlgorithms(dim, length, task, budget)
        : (isHalved ? realAlgorithms : complexAlgorithms)(dim, length, budget);
    const [before, after] = backwards ? [leave, enter] : [enter, leave];
    return { routes: routes as AxisAlgorithm[], innermost, before, after: transposeSteps(after) };
  });

  const terms = productOf(task.axes.map(({ length }) => (task.kind === "trigonometric" ? 2 * length : length)));

  return partitionIntoPasses(axes, budget).map((cut) => {
    let works = joinAxisPasses(
      cut,
      cut.routes.map((route, place) => surround(route, axes[place].before, axes[place].after)),
    );
    if (backwards) works = invert(works);
    else if (task.kind === "complex" && task.inverse) works = works.map(conjugateWork);
    const lift = transformLift(problem, works, terms);
    const drafts = rescaleOnLoad(works.with(0, { ...works[0], load: [...upfront, ...works[0].load] }), lift);
    return {
      algorithms: cut.routes.map(({ name }) => name),
      estimate: cut.estimate,
      drafts: attachEnds(drafts, problem, boundary, budget, [...scaling(problem.scale), ...rescaling(-lift)]),
      setup: [],
    };
  });
}
