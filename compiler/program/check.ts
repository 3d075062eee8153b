/** Checks a program without a device: each shader's bindings and limits must be what its variant declares. */
import { LimitError } from "../../runtime/errors.ts";
import type { Dispatch, Limits, Program } from "../../runtime/program.ts";
import { declarationsOf } from "../wgsl/reader/declarations.ts";
import { type Reflection, reflect, workgroupBytesOf } from "../wgsl/reader/reflection.ts";
import { tokensOf } from "../wgsl/reader/tokens.ts";

/** At full accuracy a prelude declares these. In memory they are what `Real` and `Complex` are to the reader. */
const STORED_TYPES = "alias fft_StoredReal = Real; alias fft_StoredComplex = Complex;";

function needsOf(reflection: Reflection, program: Program, { hooks }: Dispatch): Partial<Limits> {
  const [x = Number.NaN, y = 1, z = 1] = reflection.functionNamed("main")?.workgroupSize ?? [];
  const own = reflection.resources.filter(({ group, space }) => group === 0 && space === "storage");
  // The limit applies to the bind group layout, which lists the resources of every hook.
  const theirs = program.hookResources.filter(({ layout }) => hooks && layout.buffer?.type?.endsWith("storage"));
  return {
    maxComputeWorkgroupSizeX: x,
    maxComputeInvocationsPerWorkgroup: x * y * z,
    maxComputeWorkgroupStorageSize: workgroupBytesOf(reflection.workgroupVariables),
    maxStorageBuffersPerShaderStage: own.length + theirs.length,
  };
}

/** How the shader differs from what the runtime will bind to it. */
function mismatchOf({ entryPoints, resources }: Reflection, program: Program, dispatch: Dispatch): string | undefined {
  if (entryPoints.join() !== "main") return `its entry points are [${entryPoints}]`;

  const declared = resources
    .filter(({ group }) => group === 0)
    .sort((a, b) => a.binding - b.binding)
    .map(({ binding, space, writable, type }) => {
      const isWritten = writable || type.parameters[1] === "write";
      return space === "uniform"
        ? `${binding}: ${type.size / 4} uniforms`
        : `${binding}: ${isWritten ? "write" : "read"}`;
    });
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
      const reflection = reflect(declarationsOf(tokensOf(STORED_TYPES + dispatch.code)), program.precision);
      const mismatch = mismatchOf(reflection, program, dispatch);
      if (mismatch) throw new Error(`fftgen has a bug in "${dispatch.label}": ${mismatch}`);
      for (const [limit, needed] of Object.entries(needsOf(reflection, program, dispatch))) {
        const allowed = limits[limit as keyof Limits];
        if (!(needed <= allowed))
          throw new LimitError(`"${dispatch.label}" needs a ${limit} of ${needed}, and its variant has ${allowed}.`);
      }
    }
}
