/** The resources that users' hooks declare, and the hooks' own mistakes. */

import type { Job, PortValues } from "../binding/job.ts";
import { checkBuffer, checkInteger, checkNames, kindOf } from "../checks.ts";
import type { Extension } from "../context.ts";
import { STORAGE, UNIFORM } from "../device/gpu.ts";
import { viewOf } from "../device/texture-views.ts";
import { BindingError, DataError, HookError } from "../errors.ts";
import type { HookValues } from "../extension.ts";
import { withHostResources } from "../host/hook-arrays.ts";
import { withUserResources } from "../host/user-resources.ts";
import type { HookResource } from "../program.ts";
import { evaluate } from "../size.ts";

const OPAQUE_ADVICE =
  "\nIn f64, Real and Complex take no operator or builtin: use real_mul, real_add, complex_mul, complex_scale and their kin.";

const isRange = (value: unknown): value is GPUBufferBinding =>
  kindOf(value) === "Object" && "buffer" in (value as object);

function bufferBindingOf({ limits }: GPUDevice, job: Job, resource: HookResource, value: unknown): GPUBufferBinding {
  const { name, layout, minBytes = 0 } = resource;
  const label = `resources.${name}`;
  const range = isRange(value) ? value : { buffer: value };
  checkNames(label, range, ["buffer", "offset", "size"]);
  const isStorage = layout.buffer?.type?.endsWith("storage");
  const buffer = checkBuffer(label, range.buffer, 0, isStorage ? STORAGE : UNIFORM);
  const { offset = 0, size: statedSize } = range as GPUBufferBinding;
  checkInteger(`${label}.offset`, offset, 0, buffer.size);
  const alignment = isStorage ? limits.minStorageBufferOffsetAlignment : limits.minUniformBufferOffsetAlignment;
  if (offset % alignment) throw new BindingError(`${label}.offset is ${offset}: pass a multiple of ${alignment}.`);
  const size = statedSize === undefined ? buffer.size - offset : statedSize;
  checkInteger(`${label}.size`, size, 0, buffer.size - offset);
  const needed = Math.max(1, layout.buffer?.minBindingSize ?? 0, evaluate(minBytes, job.free));
  if (size < needed) throw new BindingError(`${label} is too small: it has ${size} bytes and needs ${needed}.`);
  return { buffer, offset, size };
}

function bindingOf(device: GPUDevice, job: Job, resource: HookResource, value: unknown): GPUBindingResource {
  const { buffer, texture, storageTexture } = resource.layout;
  const label = `resources.${resource.name}`;
  if (buffer) return bufferBindingOf(device, job, resource, value);
  if (texture) return viewOf(label, value, "TEXTURE_BINDING", texture.viewDimension ?? "2d");
  if (storageTexture) return viewOf(label, value, "STORAGE_BINDING", storageTexture.viewDimension ?? "2d");
  if (!value) throw new BindingError(`${label} is missing: a hook declares it, so pass it.`);
  return value as GPUBindingResource;
}

const isWritable = ({ layout: { buffer, storageTexture } }: HookResource): boolean =>
  buffer?.type === "storage" || (storageTexture !== undefined && storageTexture.access !== "read-only");

/** WebGPU lets no dispatch both read and write one buffer or texture through different bindings. */
function checkAliases(hookResources: HookResource[], job: Job, ports: PortValues, resources: HookValues): void {
  const objectOf = ({ name }: HookResource): unknown => {
    const value = resources[name];
    return isRange(value) ? value.buffer : value;
  };
  // Two writable ranges of one buffer may be disjoint, which WebGPU checks.
  const clash = (a: HookResource, b: HookResource): boolean =>
    isWritable(a) !== isWritable(b) || (isWritable(a) && !isRange(resources[a.name]));
  const besideHooks = job.dispatches.flatMap(({ hooks, bindings }) => (hooks ? bindings : []));
  for (const resource of hookResources) {
    const object = objectOf(resource);
    const port = job.operands.find(({ role, resource: holder }) => {
      const clashes =
        role === "output" || (isWritable(resource) && besideHooks.some((each) => each.resource === holder));
      return clashes && ports[holder] === object;
    });
    const other = hookResources.find((each) => each !== resource && objectOf(each) === object && clash(resource, each));
    const alias = port?.name ?? (other && `resources.${other.name}`);
    if (alias) {
      throw new BindingError(
        `resources.${resource.name} and ${alias} are the same ${kindOf(object)}, and one of them is written: use two.`,
      );
    }
  }
}

export const hooks: Extension = {
  withHostResources,
  withUserResources,

  checkNoInput(input) {
    if (input === undefined) return;
    throw new DataError(`input is ${kindOf(input)}, but the load hook generates it: pass undefined, then the options.`);
  },

  hookEntries({ device, program: { hookResources } }, job, ports, resources) {
    const entries = hookResources.map((resource) => ({
      binding: resource.layout.binding,
      resource: bindingOf(device, job, resource, resources[resource.name]),
    }));
    checkAliases(hookResources, job, ports, resources);
    return entries;
  },

  /** The compiler splices a hook, line for line, between `// load hook` (or the like) and `// end of hook`. */
  async hookError(module, code) {
    const mistake = (await module.getCompilationInfo()).messages.find(({ type }) => type === "error");
    if (!mistake) return;
    const lines = code.split("\n").slice(0, mistake.lineNum);
    const marker = lines.findLastIndex((line) => /^\/\/ (\w+|end of) hook$/.test(line));
    if (marker < 0 || lines[marker] === "// end of hook") return;
    const place = `${lines[marker].slice(3)}, line ${lines.length - 1 - marker}`;
    const advice = code.includes("struct opaque_Real") ? OPAQUE_ADVICE : "";
    return new HookError(`${place}: ${mistake.message}\n  ${lines.at(-1)?.trim()}${advice}`);
  },
};
