import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { positionWorldDirection } from "three/tsl";
import { NeutralToneMapping, PerspectiveCamera, Scene, WebGPURenderer } from "three/webgpu";
import { element, sliderValue, whileBusy } from "../shared/page.ts";
import { createSea, sky } from "./sea.ts";
import { createWaves } from "./waves.ts";

const canvas = element<HTMLCanvasElement>("view");
const renderer = await new WebGPURenderer({ canvas }).init();
renderer.toneMapping = NeutralToneMapping;
const device: GPUDevice = renderer.backend.device;
if (!device) throw new Error("three.js found no WebGPU adapter on this machine.");

const waves = await createWaves(device);
const scene = new Scene().add(createSea(waves.textures));
scene.backgroundNode = sky(positionWorldDirection);

const camera = new PerspectiveCamera(50, canvas.width / canvas.height, 0.5, 6000);
camera.position.set(0, 10, 50);
const controls = new OrbitControls(camera, canvas);
Object.assign(controls, { enablePan: false, minDistance: 50, maxDistance: 200, maxPolarAngle: 1.42 }).update();

let seconds = 0;

function draw(): void {
  waves.advanceTo(seconds);
  renderer.render(scene, camera);
}

function blow(): void {
  waves.setWind(sliderValue("wind"));
  draw();
}

const paused = element("paused");
paused.checked = matchMedia("(prefers-reduced-motion)").matches;
element("wind").oninput = () => whileBusy(device, blow);
controls.addEventListener("change", () => paused.checked && draw());

await whileBusy(device, blow);
for (let before = performance.now(); ; ) {
  const now = await new Promise(requestAnimationFrame);
  if (!paused.checked) {
    seconds += Math.min(now - before, 200) / 1000;
    await whileBusy(device, draw);
  }
  before = now;
}
