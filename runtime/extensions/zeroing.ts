import type { Extension } from "../context.ts";

/**
 * Whether this host's shader compiler zeroes workgroup memory from one invocation. WebKit does, which is Safari and every
 * browser on iOS. So does naga, in Firefox and Deno, except on Vulkan. No API tells, and a wrong guess only costs time.
 */
export function zeroesSerially(): boolean {
  const { navigator, Deno } = globalThis as { navigator?: { userAgent?: string }; Deno?: { build: { os: string } } };
  if (Deno) return Deno.build.os === "windows" || Deno.build.os === "darwin";
  // Chromium calls itself AppleWebKit/537.36.
  return /AppleWebKit\/6|(Windows|Macintosh).*Firefox\//.test(navigator?.userAgent ?? "");
}

/** For a program that has variants for such hosts. */
export const zeroing: Extension = { zeroesSerially };
