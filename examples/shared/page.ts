/** What the pages share: their elements, and a place for errors. */

export const element = <Kind = HTMLInputElement>(id: string): Kind => document.getElementById(id) as Kind;

export function showProblem(problem: unknown): void {
  element("problem").textContent = problem instanceof Error ? problem.message : String(problem);
}

addEventListener("error", (event) => showProblem(event.error));
addEventListener("unhandledrejection", (event) => showProblem(event.reason));

if (!navigator.gpu) throw new Error("This browser has no WebGPU. Try a recent Chrome, Edge, Firefox or Safari.");

export async function openDevice(): Promise<GPUDevice> {
  const adapter = await navigator.gpu.requestAdapter();
  if (!adapter) throw new Error("The browser offers no WebGPU adapter on this machine.");
  return adapter.requestDevice();
}

/** Does some work, with the page marked busy until the GPU has finished it too. */
export async function whileBusy(device: GPUDevice, work: () => unknown): Promise<void> {
  document.body.ariaBusy = "true";
  await work();
  await device.queue.onSubmittedWorkDone();
  document.body.ariaBusy = "false";
}

/** A slider's value, which is also shown beside it. */
export function sliderValue(id: string): number {
  element(`${id}-value`).value = element(id).value;
  return element(id).valueAsNumber;
}

export function onFile(use: (file: File) => unknown): void {
  const input = element("file");
  input.onchange = () => input.files?.[0] && use(input.files[0]);
}
