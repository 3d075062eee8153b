/** The user's `load`, `product` and `store` hooks, made ready to go in front of a kernel. */
import type { HookResource } from "../../../runtime/program.ts";
import { OPAQUE_PREFIX } from "../../../templates/f64/opaque.ts";
import type { HookName, Problem } from "../../descriptor/problem.ts";
import { greatest } from "../../math/sizes.ts";
import { workgroupBytesOf } from "../reader/reflection.ts";
import { type Renamed, rename } from "./names.ts";
import { hookError, readHook } from "./source.ts";
import { type HookCode, splice } from "./splice.ts";

export interface Hooks {
  resources: HookResource[];
  storageBuffers: number;
  workgroupBytes: number;
  /** The code of the hooks that a kernel calls, as `user_load`, `user_product` and `user_store`. */
  codeFor: (called: readonly HookName[]) => HookCode;
}

/** All hooks share one bind group, so a name or a binding must mean the same resource in each. */
function mergeResources(hooks: Renamed[]): HookResource[] {
  const merged: (HookResource & { newName?: string; place: string })[] = [];
  for (const { hook, newNames } of hooks)
    for (const { line, ...resource } of hook.resources) {
      const { name, layout, minBytes } = resource;
      const newName = newNames.get(name);
      const other = merged.find((each) => each.name === name || each.layout.binding === layout.binding);
      if (!other) merged.push({ ...resource, newName, place: `line ${line} of the ${hook.name} hook` });
      else if (other.newName !== newName)
        throw hookError(
          hook.name,
          line,
          `\`${name}\` at binding ${layout.binding} clashes with \`${other.name}\` at binding ${other.layout.binding}, on ${other.place}. Give it a name and a binding of its own, or declare both alike, types included.`,
        );
      else if (layout.texture?.sampleType === "float") other.layout = layout;
      else if (minBytes) other.minBytes = greatest(other.minBytes ?? 0, minBytes);
    }
  return merged.map(({ newName, place, ...resource }) => resource).sort((a, b) => a.layout.binding - b.layout.binding);
}

export function readHooks(problem: Problem | undefined): Hooks | undefined {
  if (!problem) return undefined;
  const texts = Object.entries(problem.hooks) as [HookName, string][];
  if (texts.length === 0) return undefined;
  const opaque = problem.precision === "f64";
  const sources = texts.map(([name, text]) => readHook(name, text, problem));
  const hooks = rename(sources, opaque ? OPAQUE_PREFIX : "user_");
  const resources = mergeResources(hooks);
  const workgroupVariables = new Map(
    hooks.flatMap(({ hook, newNames }) => hook.workgroupVariables.map((each) => [newNames.get(each.name), each])),
  );
  return {
    resources,
    storageBuffers: resources.filter(({ layout }) => layout.buffer?.type?.endsWith("storage")).length,
    workgroupBytes: workgroupBytesOf(workgroupVariables.values()),
    codeFor: (called) =>
      splice(
        hooks.filter(({ hook }) => called.includes(hook.name)),
        opaque,
      ),
  };
}
