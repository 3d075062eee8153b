/** The one transform or pipeline that a command is about: from its flags, a descriptor file or a config. */
import { FftError } from "../../../runtime/errors.ts";
import { isRecord } from "../../descriptor/options.ts";
import { parsePipeline } from "../../descriptor/parse-pipeline.ts";
import { type AnyDescriptor, isPipeline } from "../../descriptor/pipeline-schema.ts";
import { describeCall } from "../../pipeline/call.ts";
import { computationOf } from "../../pipeline/index.ts";
import { preparePipelines } from "../../pipeline/python/prepare.ts";
import { UsageError } from "./command.ts";
import { descriptorFrom, type GivenDescriptor } from "./flags/descriptor-from.ts";

interface TransformFlags extends Record<string, unknown> {
  config?: string;
  name?: string;
}

/** A config also names its tuning file. */
type GivenTransform = GivenDescriptor & { tuningPath?: string };

/** Not yet validated. */
export async function givenTransform(args: TransformFlags): Promise<GivenTransform> {
  if (args.config === undefined && args.name === undefined) return descriptorFrom(args);
  if (args.descriptor !== undefined) throw new UsageError("Give either a config or --descriptor, not both.");
  const { findConfig, loadConfig } = await import("../module/load-config.ts");
  const { config, settings, transforms } = await loadConfig(args.config ?? findConfig());
  const chosen = transforms.filter(({ name }) => args.name === undefined || name === args.name);
  if (chosen.length !== 1) {
    const names = transforms.map(({ name }) => name).join(", ");
    throw new UsageError(`Choose one transform of ${config} with --name. It has ${names || "none"}.`);
  }
  const [{ name, descriptor }] = chosen;
  if (!isRecord(descriptor)) throw new UsageError(`The transform "${name}" of ${config} must be a descriptor.`);
  return { ...descriptorFrom(args, descriptor), tuningPath: settings.tuning };
}

/** Runs `work`, and makes a mistake in a pipeline's source name the file that holds it. */
export async function namingSource<T>({ sourcePath }: GivenDescriptor, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (sourcePath && error instanceof FftError && "line" in error)
      error.message = error.message.replace("`source`", () => sourcePath);
    throw error;
  }
}

/** With no `outputs`, a pipeline gives its last expression. */
function withOutputs(fields: Record<string, unknown>): unknown {
  if (fields.outputs !== undefined) return fields;
  const { source, inputs, precision, accuracy, op } = parsePipeline({ ...fields, outputs: { result: {} } });
  const { descriptor } = describeCall({ source, arrays: inputs, numbers: {}, precision: precision ?? "f32" });
  return { op, inputs, source: descriptor.source, outputs: descriptor.outputs, precision, accuracy };
}

export async function validTransform(given: GivenDescriptor): Promise<AnyDescriptor> {
  const { fields } = given;
  if (isPipeline(fields) && fields.inputs === undefined)
    throw new UsageError("Declare each input of the pipeline, as in --inputs x=null,1024.");
  if (isPipeline(fields)) await preparePipelines();
  const resolved = () => computationOf(isPipeline(fields) ? withOutputs(fields) : fields);
  return (await namingSource(given, resolved)).descriptor as AnyDescriptor;
}

export async function transformFrom(args: TransformFlags): Promise<{ descriptor: AnyDescriptor; tuningPath?: string }> {
  const given = await givenTransform(args);
  return { descriptor: await validTransform(given), tuningPath: given.tuningPath };
}
