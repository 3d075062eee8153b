import type { Program } from "../../../runtime/program.ts";
import { type AnyDescriptor, isPipeline } from "../../descriptor/pipeline-schema.ts";
import { type CompileOptions, compile } from "../../index.ts";
import { preparePipelines } from "../../pipeline/python/prepare.ts";
import { checkProgram } from "../../program/check.ts";

/** Compiles, and checks each shader against its target's limits, since ahead of time there is no device to do so. */
export async function checkedProgram(descriptor: unknown, options: CompileOptions): Promise<Program> {
  if (isPipeline(descriptor)) await preparePipelines();
  const program = compile(descriptor as AnyDescriptor, options);
  checkProgram(program);
  return program;
}
