/** Ahead of time no device can refuse a shader, so each is read back and held against what its variant promises. */
import * as library from "wgsl_reflect/wgsl_reflect.module.js";
import { LimitError } from "../../runtime/errors.ts";
import type { Dispatch, Limits, Program } from "../../runtime/program.ts";
import { type Reflection, reflect } from "../wgsl/reflection.ts";
import { declarationsOf } from "../wgsl/tokens.ts";

function needsOf({ module, workgroupBytes }: Reflection, program: Program, { hooks }: Dispatch): Partial<Limits> {
  const [x, y, z] = module.entry.compute[0].workgroupSize ?? [Number.NaN, 1, 1];
  const own = module.storage.filter(
    ({ group, resourceType: type }) => group === 0 && type === library.ResourceType.Storage,
  );
  // The limit counts the layout, which has the resources of every hook.
  const theirs = program.hookResources.filter(({ layout }) => hooks && layout.buffer?.type?.endsWith("storage"));
  return {
    maxComputeWorkgroupSizeX: x,
    maxComputeInvocationsPerWorkgroup: x * y * z,
    maxComputeWorkgroupStorageSize: [...workgroupBytes.values()].reduce((total, bytes) => total + bytes, 0),
    maxStorageBuffersPerShaderStage: own.length + theirs.length,
  };
}

/** How the shader differs from what the runtime will bind to it. */
function mismatchOf({ module, resources }: Reflection, program: Program, dispatch: Dispatch): string | undefined {
  const entries = Object.values(module.entry).flatMap((stage) => stage.map(({ name }: { name: string }) => name));
  if (entries.join() !== "main" || module.entry.compute.length !== 1) return `its entry points are [${entries}]`;

  const declared = resources
    .filter(({ group }) => group === 0)
    .sort((a, b) => a.binding - b.binding)
    .map(({ binding, resourceType, access, size }) =>
      resourceType === library.ResourceType.Uniform
        ? `${binding}: ${size / 4} uniforms`
        : `${binding}: ${access === "read" ? "read" : "write"}`,
    );
  const bound = [
    `0: ${dispatch.uniforms.length} uniforms`,
    ...dispatch.bindings.map(({ writable }, place) => `${place + 1}: ${writable ? "write" : "read"}`),
  ];
  if (declared.join() !== bound.join()) return `it declares [${declared.join(", ")}] and gets [${bound.join(", ")}]`;

  const hookBindings = dispatch.hooks ? program.hookResources.map(({ layout }) => layout.binding) : [];
  const stray = resources.find(({ group, binding }) => group > 1 || (group === 1 && !hookBindings.includes(binding)));
  return stray && `nothing is bound to \`${stray.name}\``;
}

export function checkProgram(program: Program): void {
  for (const { limits, dispatches, setup } of program.variants)
    for (const dispatch of [...dispatches, ...setup]) {
      const reflection = reflect(library, declarationsOf(dispatch.code), program.precision);
      const mismatch = mismatchOf(reflection, program, dispatch);
      if (mismatch) throw new Error(`fftgen has a bug in "${dispatch.label}": ${mismatch}`);
      for (const [limit, needed] of Object.entries(needsOf(reflection, program, dispatch))) {
        const allowed = limits[limit as keyof Limits];
        if (!(needed <= allowed))
          throw new LimitError(`"${dispatch.label}" needs a ${limit} of ${needed}, and its variant has ${allowed}.`);
      }
    }
}
