import type { HookResource } from "../../runtime/program.ts";
import type { Problem } from "../descriptor/problem.ts";

export interface Hooks {
  resources: HookResource[];
  storageBuffers: number;
  /** The hooks that a shader calls as `user_load`, `user_product` and `user_store`; empty if it calls none. */
  codeFor: (shader: string) => string;
}

export async function prepareHooks(): Promise<void> {}

export function readHooks(_problem: Problem): Hooks | undefined {
  return undefined;
}
