import { scaleLinear } from "d3-scale";
import { colourMap, showImage } from "../shared/canvas.ts";
import { showPipeline } from "../shared/code.ts";
import { pauseBox, sliderValue } from "../shared/controls.ts";
import { chooseDevice } from "../shared/device.ts";
import { animate, element, oneAtATime, start } from "../shared/page.ts";
import { NO_PUSH, onDrag, splash } from "./pushes.ts";
import { planSolver } from "./solver.ts";

/** Pushes beyond these are dropped, so that a slow device does not fall behind the pointer. */
const MOST_WAITING = 8;
const VISCOSITY_STEP = 1e-4;

const paint = colourMap(
  scaleLinear(
    [0, 0.1, 0.3, 0.5, 0.7, 0.9, 1],
    ["#dff6ff", "#3aa5ef", "#173f8c", "#07080f", "#8c2438", "#f58235", "#fff3c4"],
  ),
);

start(async () => {
  const device = await chooseDevice();
  const solver = await planSolver(device);
  showPipeline(solver);

  const canvas = element<HTMLCanvasElement>("view");
  const paused = pauseBox();
  const stepsPerFrame = device === "cpu" ? 1 : 2;
  let pushes = splash();

  const advance = oneAtATime(async () => {
    const nu = VISCOSITY_STEP * sliderValue("viscosity");
    // A step takes one push. The runs are queued together, and take effect in this order.
    const length = Math.max(stepsPerFrame, paused.checked ? pushes.length : 0);
    const steps = Array.from({ length }, () => solver.run({ nu, ...(pushes.shift() ?? NO_PUSH) }));
    const results = await Promise.all(steps);
    showImage(canvas, paint(results[length - 1].shade));
  });

  onDrag(canvas, (push) => {
    pushes = [...pushes, push].slice(-MOST_WAITING);
    if (paused.checked) advance();
  });
  element("splash").onclick = () => {
    pushes = splash();
    advance();
  };
  element("clear").onclick = () => {
    pushes = [];
    solver.reset();
    advance();
  };
  element("viscosity").oninput = () => sliderValue("viscosity");

  await advance();
  animate(() => paused.checked || advance());
});
