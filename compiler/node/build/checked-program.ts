import type { Program } from "../../../runtime/program.ts";
import type { Descriptor } from "../../descriptor/schema.ts";
import { checkProgram } from "../../emit/check.ts";
import { compile, prepareHooks, TARGETS, type TargetName, type Tuning } from "../../index.ts";
import type { Settings } from "./settings.ts";

export const bestFirst = (target: Settings["target"]): TargetName[] | undefined =>
  target && (Object.keys(TARGETS) as TargetName[]).filter((name) => [target].flat().includes(name));

/** Ahead of time there is no device to refuse a shader, so each is checked against its target. */
export async function checkedProgram(
  descriptor: unknown,
  target: Settings["target"],
  tuning?: Tuning,
): Promise<Program> {
  await prepareHooks();
  const program = compile(descriptor as Descriptor, { target: bestFirst(target), tuning });
  checkProgram(program);
  return program;
}
