import { TARGETS, type TargetName } from "../../compiler/descriptor/target.ts";
import { computationOf } from "../../compiler/pipeline/index.ts";
import { modelOf } from "../../compiler/plan/devices/hosts.ts";
import { Planner } from "../../compiler/plan/planner.ts";
import { tuningOf } from "./algorithm.ts";

/** A tuning with the plan for a host that zeroes serially, in so few workgroups that even a small job makes them loop. */
export function inFewWorkgroups(descriptor, target: TargetName) {
  const device = modelOf("nvidia", "serial");
  const recipe = new Planner(computationOf(descriptor), TARGETS[target], { device }).best();
  for (const { tactics } of [...recipe.passes, ...recipe.setup.passes]) tactics.mostWorkgroups = 2;
  return tuningOf(descriptor, target, recipe);
}

const ARRAYS = /^var<workgroup> (\w+): array<(.+), (\d+)>;$/gm;

/** Zeroes workgroup memory as WebKit and naga do: in a loop on one invocation, before a barrier. */
export function withSerialZeroing(code: string): string {
  const loops = [...code.matchAll(ARRAYS)].map(([, name, element, length]) => {
    const store = element.startsWith("atomic") ? `atomicStore(&${name}[i], 0);` : `${name}[i] = ${element}();`;
    return `for (var i = 0u; i < ${length}u; i++) { ${store} }`;
  });
  if (loops.length === 0) return code;
  return code.replace(
    /^ {2}let group_index = /m,
    `  if (thread == 0u) { ${loops.join(" ")} }\n  workgroupBarrier();\n$&`,
  );
}

export function imitateSerialZeroing(device: GPUDevice): GPUDevice {
  const create = device.createShaderModule.bind(device);
  device.createShaderModule = (module) => create({ ...module, code: withSerialZeroing(module.code) });
  return device;
}
