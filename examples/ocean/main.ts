import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { positionWorldDirection } from "three/tsl";
import { NeutralToneMapping, PerspectiveCamera, Scene, WebGPURenderer } from "three/webgpu";
import { showPipeline } from "../shared/code.ts";
import { pauseBox, sliderValue } from "../shared/controls.ts";
import { chooseDevice } from "../shared/device.ts";
import { animate, element, oneAtATime, start } from "../shared/page.ts";
import { createSea, sky } from "./sea.ts";
import { wavesOnCpu, wavesOnGpu } from "./waves.ts";

/** After a stall or a hidden tab, the sea goes on from where it was. */
const LONGEST_STEP = 0.2;

start(async () => {
  const device = await chooseDevice();
  const canvas = element<HTMLCanvasElement>("view");
  const renderer = new WebGPURenderer(device === "cpu" ? { canvas, forceWebGL: true } : { canvas, device });
  await renderer.init().catch(() => {
    throw new Error("three.js needs WebGPU or WebGL 2 to draw the sea, and this browser offers neither.");
  });
  renderer.toneMapping = NeutralToneMapping;

  const waves = await (device === "cpu" ? wavesOnCpu() : wavesOnGpu(device));
  showPipeline(waves);
  const scene = new Scene().add(createSea(waves.textures));
  scene.backgroundNode = sky(positionWorldDirection);

  const camera = new PerspectiveCamera(50, 1, 0.5, 6000);
  camera.position.set(0, 10, 50);
  const controls = new OrbitControls(camera, canvas);
  Object.assign(controls, { enablePan: false, enableZoom: false, maxPolarAngle: 1.42 }).update();

  function fitToPage(): void {
    const { clientWidth, clientHeight } = canvas;
    const [width, height] = [clientWidth, clientHeight].map((side) => Math.round(side * Math.min(devicePixelRatio, 2)));
    if (canvas.width === width && canvas.height === height) return;
    renderer.setSize(width, height, false);
    camera.aspect = clientWidth / clientHeight;
    camera.updateProjectionMatrix();
  }

  let time = 0;
  const draw = oneAtATime(async () => {
    await waves.update({ wind: sliderValue("wind"), time });
    fitToPage();
    renderer.render(scene, camera);
    if (device !== "cpu") await device.queue.onSubmittedWorkDone();
  });

  const paused = pauseBox();
  const drawIfPaused = () => paused.checked && draw();
  element("wind").oninput = drawIfPaused;
  controls.addEventListener("change", drawIfPaused);
  addEventListener("resize", drawIfPaused);

  await draw();
  animate(async (seconds) => {
    if (paused.checked) return;
    time += Math.min(seconds, LONGEST_STEP);
    await draw();
  });
});
