import type { Program } from "../../../runtime/program.ts";
import type { Descriptor } from "../../descriptor/schema.ts";
import { type CompileOptions, compile, prepareHooks } from "../../index.ts";
import { checkProgram } from "../../program/check.ts";

/** Ahead of time there is no device to refuse a shader, so each is checked against its target. */
export async function checkedProgram(descriptor: unknown, options: CompileOptions): Promise<Program> {
  await prepareHooks();
  const program = compile(descriptor as Descriptor, options);
  checkProgram(program);
  return program;
}
