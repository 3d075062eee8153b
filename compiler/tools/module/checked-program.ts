import type { Program } from "../../../runtime/program.ts";
import type { Descriptor } from "../../descriptor/schema.ts";
import { type CompileOptions, compile } from "../../index.ts";
import { checkProgram } from "../../program/check.ts";

/** Compiles, and checks each shader against its target's limits, since ahead of time there is no device to do so. */
export async function checkedProgram(descriptor: unknown, options: CompileOptions): Promise<Program> {
  const program = compile(descriptor as Descriptor, options);
  checkProgram(program);
  return program;
}
