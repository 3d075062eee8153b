/** The script that `--hooks` names: the resources that a user's WGSL hooks need, and each hook again in JavaScript. */
import type { HookResources } from "../../../runtime/plan.ts";
import { HOOK_NAMES } from "../../descriptor/problem.ts";
import type { HookTwins } from "../../reference/index.ts";
import { importFile } from "../files/text/import-file.ts";
import { UsageError } from "./command.ts";

type HookFields = Readonly<Record<string, unknown>>;

interface HookScript extends HookTwins {
  resources?(device: GPUDevice): HookResources | Promise<HookResources>;
}

export async function loadHookScript(
  path: string | undefined,
  descriptor: HookFields,
  device: GPUDevice | "cpu",
): Promise<{ hooks?: HookTwins; resources?: HookResources }> {
  if (path === undefined) return {};
  const used = HOOK_NAMES.filter((name) => descriptor[name]);
  if (used.length === 0 || device === "cpu") throw new UsageError("This transform has no hooks. Leave out --hooks.");
  const script: HookScript = await importFile(path, {});
  const hooks = Object.fromEntries(used.map((name) => [name, script[name]]));
  return { hooks, resources: await script.resources?.(device) };
}

export function requireJavaScriptHooks(descriptor: HookFields, hooks: HookTwins = {}): void {
  const missing = HOOK_NAMES.find((name) => descriptor[name] && !hooks[name]);
  if (missing)
    throw new UsageError(`The CPU cannot run WGSL: give --hooks a script that exports \`${missing}\` in JavaScript.`);
}
