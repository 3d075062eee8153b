/** Where a page computes: on the GPU if there is one, else on the CPU. `?device=cpu` or `?device=gpu` insists. */
import { create, element, showProblem } from "./page.ts";

export type Device = GPUDevice | "cpu";

const wanted = new URLSearchParams(location.search).get("device");

function announce(kind: "gpu" | "cpu", detail: string, canSwitch: boolean): void {
  const other = kind === "gpu" ? "cpu" : "gpu";
  const link = create("a", { href: `?device=${other}` }, `Use the ${other.toUpperCase()}`);
  // The playground keeps its text in the hash.
  link.onclick = () => Object.assign(link, { hash: location.hash });
  const label = element<HTMLElement>("device");
  label.dataset.kind = kind;
  label.replaceChildren(create("b", {}, `On the ${kind.toUpperCase()}`), ` ${detail} `, canSwitch ? link : "");
}

export function announceGpu({ info }: GPUAdapter, canSwitch: boolean): void {
  const name = `${info.vendor} ${info.architecture}`.trim() || "WebGPU";
  announce("gpu", `with ${info.isFallbackAdapter ? "a slow software adapter" : name}.`, canSwitch);
}

/** Gives no adapter where the CPU is to be used, and says which it is in the element `device`. */
export async function chooseAdapter(): Promise<GPUAdapter | undefined> {
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) {
    announce("cpu", isSecureContext ? "as this browser offers no WebGPU." : "as WebGPU needs HTTPS.", false);
    return undefined;
  }
  if (wanted === "cpu") {
    announce("cpu", "in WebAssembly.", true);
    return undefined;
  }
  // An adapter in software is far slower than WebAssembly.
  if (adapter.info.isFallbackAdapter && wanted !== "gpu") {
    announce("cpu", "as this browser's WebGPU is only software.", true);
    return undefined;
  }
  announceGpu(adapter, true);
  return adapter;
}

export async function chooseDevice(): Promise<Device> {
  const device = await (await chooseAdapter())?.requestDevice();
  device?.lost.then(({ message }) => showProblem(`The GPU was lost. Reload the page to go on. ${message}`));
  return device ?? "cpu";
}
