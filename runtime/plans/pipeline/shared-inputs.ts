/** An input that all entries share is uploaded once, however many pieces the batch has. */
import { settle, upload } from "../../device/gpu.ts";
import { transferPieces } from "../../host/run.ts";
import type { HostOperand } from "../../host/transfer.ts";

const isShared = ({ layout: { operand } }: HostOperand): boolean => operand.role === "input" && operand.stride === 0;

export const transferWithSharedInputs: typeof transferPieces = async (context, work, pieces, onProgress) => {
  if (pieces.length === 1) return transferPieces(context, work, pieces, onProgress);
  const { device, allocator } = context;
  const shared: Record<string, GPUBuffer> = {};
  try {
    const uploaded = allocator.guard(() => {
      for (const { layout, bytes } of work.arrays.filter(isShared)) {
        const buffer = allocator.allocate(layout.needed);
        shared[layout.operand.resource] = buffer;
        upload(device, buffer, bytes.subarray(0, layout.needed));
      }
    });
    const arrays = work.arrays.filter((array) => !isShared(array));
    await settle([uploaded, transferPieces(context, { ...work, arrays, shared }, pieces, onProgress)]);
  } finally {
    allocator.free(Object.values(shared));
  }
};
