/** The user's `load`, `product` and `store` hooks, made ready to go in front of a kernel. */
import { HookError, LimitError } from "../../../runtime/errors.ts";
import type { HookResource, Limits } from "../../../runtime/program.ts";
import type { HookName, Problem } from "../../descriptor/problem.ts";
import type { Library } from "../reflection.ts";
import { isCalled, type Renamed, rename, splice } from "./names.ts";
import { hookError, readHook } from "./source.ts";

/** The kernels are not planned for less workgroup memory than this. */
const KERNEL_BYTES = 4096;

export interface Hooks {
  resources: HookResource[];
  storageBuffers: number;
  workgroupBytes: number;
  /** The hooks that a shader calls as `user_load`, `user_product` and `user_store`; empty if it calls none. */
  codeFor: (shader: string) => string;
}

let library: Library | undefined;

/** Loads the WGSL parser, which only descriptors with hooks need. */
export async function prepareHooks(): Promise<void> {
  library ??= await import("wgsl_reflect/wgsl_reflect.module.js");
}

/** All hooks share one bind group, so a name or a binding must mean the same resource in each. */
function mergeResources(hooks: Renamed[]): HookResource[] {
  const merged: (HookResource & { newName?: string; place: string })[] = [];
  for (const { hook, newNames } of hooks)
    for (const { name, line, layout } of hook.resources) {
      const newName = newNames.get(name);
      const other = merged.find((each) => each.name === name || each.layout.binding === layout.binding);
      if (!other) merged.push({ name, layout, newName, place: `line ${line} of the ${hook.name} hook` });
      else if (other.newName !== newName)
        throw hookError(
          hook.name,
          line,
          `\`${name}\` at binding ${layout.binding} clashes with \`${other.name}\` at binding ${other.layout.binding}, on ${other.place}. Give it a name and a binding of its own, or declare both alike, types included.`,
        );
      else if (layout.texture?.sampleType === "float") other.layout = layout;
    }
  return merged.map(({ name, layout }) => ({ name, layout })).sort((a, b) => a.layout.binding - b.layout.binding);
}

export function readHooks(problem: Problem): Hooks | undefined {
  const texts = Object.entries(problem.hooks) as [HookName, string][];
  if (texts.length === 0) return undefined;
  const parser = library;
  if (!parser) throw new HookError("Hooks need the WGSL parser: `await prepareHooks()` once before you compile them.");
  const hooks = rename(texts.map(([name, text]) => readHook(parser, name, text, problem)));
  const resources = mergeResources(hooks);
  const workgroupVariables = new Map(
    hooks.flatMap(({ hook, newNames }) => [...hook.workgroupBytes].map(([name, bytes]) => [newNames.get(name), bytes])),
  );
  return {
    resources,
    storageBuffers: resources.filter(({ layout }) => layout.buffer?.type?.endsWith("storage")).length,
    workgroupBytes: [...workgroupVariables.values()].reduce((total, bytes) => total + bytes, 0),
    codeFor: (shader) => splice(hooks.filter(({ hook }) => isCalled(hook.name, shader))),
  };
}

/** What the hooks leave of a target's limits for the kernel. */
export function limitsBeside(hooks: Hooks | undefined, limits: Limits): Limits {
  if (!hooks?.workgroupBytes) return limits;
  const most = limits.maxComputeWorkgroupStorageSize - KERNEL_BYTES;
  if (hooks.workgroupBytes > most)
    throw new LimitError(
      `The hooks declare ${hooks.workgroupBytes} bytes of workgroup memory, and this target leaves them ${most}. Use less, or a storage buffer.`,
    );
  return { ...limits, maxComputeWorkgroupStorageSize: limits.maxComputeWorkgroupStorageSize - hooks.workgroupBytes };
}
