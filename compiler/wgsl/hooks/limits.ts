import { LimitError } from "../../../runtime/errors.ts";
import type { Limits } from "../../../runtime/program.ts";
import type { Hooks } from "./hooks.ts";

/** The least workgroup memory that hooks must leave for the kernel. */
const KERNEL_BYTES = 4096;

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
