import { scaleLinear } from "d3-scale";
import { colourMap, showImage } from "../shared/canvas.ts";
import { showPipeline } from "../shared/code.ts";
import { pauseBox, sliderValue } from "../shared/controls.ts";
import { chooseDevice } from "../shared/device.ts";
import { animate, element, oneAtATime, start } from "../shared/page.ts";
import { NO_PUSH, onDrag, type Push, splash } from "./pushes.ts";
import { planSolver } from "./solver.ts";

/** Pushes beyond these are dropped, so that a slow device does not fall behind the pointer. */
const MOST_WAITING = 8;
const VISCOSITY_UNIT = 1e-4;
const STEPS_PER_SECOND = 180;
/** On a device that cannot keep up, the fluid slows down and the frame rate holds. */
const MOST_STEPS_PER_FRAME = { cpu: 2, gpu: 4 };
const STEPS_BETWEEN_SPLASHES = 1200;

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
  let pushes = splash();
  let stepsPerFrame = 1;
  // The fluid splashes by itself until the user takes over.
  let stepsToSplash = STEPS_BETWEEN_SPLASHES;

  const advance = oneAtATime(async () => {
    const nu = VISCOSITY_UNIT * sliderValue("viscosity");
    // A step takes one push. The runs are queued together, and take effect in this order.
    const length = Math.max(1, paused.checked ? pushes.length : stepsPerFrame);
    const steps = Array.from({ length }, () => solver.run({ nu, ...(pushes.shift() ?? NO_PUSH) }));
    const results = await Promise.all(steps);
    showImage(canvas, paint(results[length - 1].shade));
  });

  function stir(waiting: Push[]): void {
    pushes = waiting.slice(-MOST_WAITING);
    stepsToSplash = Infinity;
    if (paused.checked) advance();
  }

  onDrag(canvas, (push) => stir([...pushes, push]));
  element("splash").onclick = () => stir(splash());
  element("clear").onclick = () => {
    solver.reset();
    stir([]);
  };
  element("viscosity").oninput = () => sliderValue("viscosity");

  await advance();
  animate(async (seconds) => {
    if (paused.checked) return;
    stepsPerFrame = Math.min(
      Math.ceil(seconds * STEPS_PER_SECOND),
      MOST_STEPS_PER_FRAME[device === "cpu" ? "cpu" : "gpu"],
    );
    stepsToSplash -= stepsPerFrame;
    if (stepsToSplash <= 0) [pushes, stepsToSplash] = [splash(), STEPS_BETWEEN_SPLASHES];
    await advance();
  });
});
