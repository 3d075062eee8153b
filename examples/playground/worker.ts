/** Explains, compiles, times and checks a descriptor, away from the page's thread. */
import { plan, timePlan, verify } from "fftgen";
import { explain, preparePipelines, TARGETS } from "fftgen/compiler";
import { withStandIns } from "./stand-ins.ts";
import type { Report, Request } from "./trial.ts";

/** The reference is slow, so it checks only so many entries of a batch. */
const CHECKED_ENTRIES = 2;

const report = (news: Report): void => postMessage(news);

let gpu: GPUDevice | undefined;

/** With the adapter's best limits, which allow larger tiles and so fewer passes. */
async function openGpu(): Promise<GPUDevice> {
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) throw new Error("This browser gives a worker no GPU. Choose “Use the CPU” above.");
  const names = [...Object.keys(TARGETS.portable), "maxBufferSize"] as (keyof GPUSupportedLimits)[];
  gpu = await adapter.requestDevice({
    requiredLimits: Object.fromEntries(names.map((name) => [name, adapter.limits[name]])),
  });
  gpu.lost.then(() => {
    gpu = undefined;
  });
  return gpu;
}

async function tryOut({ descriptor, onGpu }: Request): Promise<void> {
  const device = onGpu ? (gpu ?? (await openGpu())) : "cpu";
  await preparePipelines();
  report({
    kind: "explained",
    explanation: explain(descriptor, { device }),
  });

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
