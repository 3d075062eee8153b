/** Explains, compiles, times and checks a descriptor, away from the page's thread. */
import { plan, timePlan, verify } from "fftgen";
import { explain, preparePipelines } from "fftgen/compiler";
import { openGpu } from "../shared/worker-gpu.ts";
import { withStandIns } from "./stand-ins.ts";
import type { Report, Request } from "./trial.ts";

/** The reference is slow, so it checks only so many entries of a batch. */
const CHECKED_ENTRIES = 2;

const report = (news: Report): void => postMessage(news);

let gpu: GPUDevice | undefined;

/** One device serves every trial, until it is lost. */
async function keptGpu(): Promise<GPUDevice> {
  if (gpu) return gpu;
  gpu = await openGpu();
  gpu.lost.then(() => {
    gpu = undefined;
  });
  return gpu;
}

async function tryOut({ descriptor, onGpu }: Request): Promise<void> {
  const device = onGpu ? await keptGpu() : "cpu";
  await preparePipelines();
  report({ kind: "explained", explanation: explain(descriptor, { device }) });

  const start = performance.now();
  const compiled = await plan(device, descriptor);
  try {
    const shaders = compiled.variant.dispatches.flatMap((dispatch) => ("code" in dispatch ? dispatch.code : []));
    report({ kind: "compiled", milliseconds: performance.now() - start, shaders });

    const hasHooks = device !== "cpu" && ["load", "product", "store"].some((hook) => hook in descriptor);
    const timing = await (hasHooks
      ? withStandIns(device, compiled.program, (resources) => timePlan(compiled, { resources }))
      : timePlan(compiled));
    report({ kind: "timed", timing });
    report({ kind: "done", verdict: hasHooks ? undefined : await verify(compiled, { sample: CHECKED_ENTRIES }) });
  } finally {
    compiled.destroy();
  }
}

self.onmessage = ({ data }: MessageEvent<Request>) =>
  tryOut(data).catch(({ message, line }) => report({ kind: "failed", message, line }));
