/** `--hooks FILE`: what a command cannot know about a user's WGSL hooks. */
import type { Options } from "yargs";
import type { HookResources } from "../../../runtime/plan.ts";
import { HOOK_NAMES } from "../../descriptor/problem.ts";
import type { HookTwins } from "../../reference/index.ts";
import { importFile } from "../files/import-file.ts";
import { UsageError } from "./command.ts";
import type { Arguments } from "./flags/schema-flags.ts";

interface Companion extends HookTwins {
  resources?(device: GPUDevice): HookResources | Promise<HookResources>;
}

export const HOOKS_OPTION: Options = {
  type: "string",
  nargs: 1,
  describe: "A script that exports resources(device) for the hooks, and to verify them, each hook in JavaScript.",
};

export async function companionOf(
  args: Arguments,
  device: GPUDevice,
): Promise<{ hooks: HookTwins; resources?: HookResources }> {
  const companion: Companion = typeof args.hooks === "string" ? await importFile(args.hooks, {}) : {};
  return { hooks: companion, resources: await companion.resources?.(device) };
}

export function requireTwins(descriptor: Partial<Record<keyof HookTwins, unknown>>, twins: HookTwins): void {
  const unmatched = HOOK_NAMES.find((hook) => descriptor[hook] && !twins[hook]);
  if (unmatched)
    throw new UsageError(`The CPU cannot run WGSL: give --hooks a script that exports \`${unmatched}\` in JavaScript.`);
}
