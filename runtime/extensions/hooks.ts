/** The resources that users' hooks declare, and their mistakes. */
import { checkBuffer, checkNames, kindOf } from "../binding/checks.ts";
import { STORAGE, UNIFORM } from "../device/gpu.ts";
import { BindingError, HookError } from "../errors.ts";
import type { Extension } from "../extension.ts";
import type { HookResource } from "../program.ts";
import { viewOf } from "./textures.ts";

function resourceOf({ name, layout }: HookResource, value: unknown): GPUBindingResource {
  const label = `resources.${name}`;
  if (layout.buffer) {
    const isRange = kindOf(value) === "Object" && "buffer" in (value as object);
    const range = (isRange ? value : { buffer: value }) as GPUBufferBinding;
    const bytes = (range.offset ?? 0) + (range.size ?? layout.buffer.minBindingSize ?? 0);
    checkBuffer(label, range.buffer, bytes, layout.buffer.type?.endsWith("storage") ? STORAGE : UNIFORM);
    return range;
  }
  if (layout.texture) return viewOf(label, value, "TEXTURE_BINDING", layout.texture.viewDimension ?? "2d");
  if (layout.storageTexture)
    return viewOf(label, value, "STORAGE_BINDING", layout.storageTexture.viewDimension ?? "2d");
  if (!value) throw new BindingError(`${label} is missing: a hook declares it, so pass it.`);
  return value as GPUBindingResource;
}

export const hooks: Extension = {
  hookEntries({ hookResources }, resources = {}) {
    const names = hookResources.map(({ name }) => name);
    checkNames("resources", resources, names);
    return hookResources.map((resource) => ({
      binding: resource.layout.binding,
      resource: resourceOf(resource, resources[resource.name]),
    }));
  },

  /** The compiler splices a hook, line for line, between `// load hook` (or the like) and `// end of hook`. */
  async hookError(module, code) {
    const mistake = (await module.getCompilationInfo()).messages.find(({ type }) => type === "error");
    if (!mistake) return;
    const lines = code.split("\n").slice(0, mistake.lineNum);
    const marker = lines.findLastIndex((line) => /^\/\/ (\w+|end of) hook$/.test(line));
    if (marker < 0 || lines[marker] === "// end of hook") return;
    const place = `${lines[marker].slice(3)}, line ${lines.length - 1 - marker}`;
    return new HookError(`${place}: ${mistake.message}\n  ${lines.at(-1)?.trim()}`);
  },
};
