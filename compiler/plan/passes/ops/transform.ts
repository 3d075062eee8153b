/** Complex, real and trigonometric transforms over any axes. */
import type { Task, TransformedAxis } from "../../../descriptor/problem.ts";
import { windowFormula } from "../../../recipe/formulas.ts";
import { arrange, whole } from "../../../recipe/maps.ts";
import { axisName } from "../../../recipe/shape.ts";
import type { DraftStep } from "../../../recipe/steps.ts";
import {
  conjugateWork,
  gathering,
  invert,
  type Route,
  surround,
  transposeSteps,
} from "../../algorithms/axis-algorithm.ts";
import { complexRoutes } from "../../algorithms/complex.ts";
import { binsOf, realRoutes } from "../../algorithms/real.ts";
import { trigonometricRoutes } from "../../algorithms/trigonometric.ts";
import { attachEnds } from "../boundary.ts";
import { cutIntoPasses, joinSegments } from "../partition.ts";
import type { Outline } from "../untiled-pass.ts";
import { inMemoryOrder, type Setting } from "./setting.ts";

type TransformTask = Extract<Task, { axes: TransformedAxis[] }>;

export function transformOutlines(setting: Setting, task: TransformTask): Outline[] {
  const { problem, boundary } = setting;
  const room = { ...setting.room, shared: task.axes.length > 1 };
  const halved = task.kind === "real" ? task.axes.at(-1) : undefined;
  // An inverse real transform is planned as the forward one, and then run backwards.
  const backwards = task.kind === "real" && task.inverse;

  const upfront: DraftStep[] = [];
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
        ? trigonometricRoutes(dim, length, task, room)
        : (isHalved ? realRoutes : complexRoutes)(dim, length, room);
    const [before, after] = backwards ? [leave, enter] : [enter, leave];
    return { routes: routes as Route[], innermost, before, after: transposeSteps(after) };
  });

  return cutIntoPasses(axes, room).map((cut) => {
    let works = joinSegments(
      cut,
      cut.routes.map((route, place) => surround(route, axes[place].before, axes[place].after)),
    );
    if (backwards) works = invert(works);
    else if (task.kind === "complex" && task.inverse) works = works.map(conjugateWork);
    const drafts = works.with(0, { ...works[0], load: [...upfront, ...works[0].load] });
    return {
      algorithms: cut.routes.map(({ name }) => name),
      estimate: cut.estimate,
      drafts: attachEnds(drafts, problem, boundary, room),
      setup: [],
    };
  });
}
