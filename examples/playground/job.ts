/** A descriptor as the text of the two editors: a pipeline's source has one of its own. */
import type { AnyDescriptor } from "fftgen/compiler";
import stripIndent from "strip-indent";

export interface Job {
  descriptor: string;
  source: string;
}

const inline = (value: unknown): string =>
  JSON.stringify(value, null, 1)
    .replace(/(?<=\[)\n *|\n *(?=\])/g, "")
    .replace(/\n */g, " ");

/** A line for each field, and for each of a pipeline's inputs. */
function format(fields: object, indent = ""): string {
  const lines = Object.entries(fields).map(
    ([name, value]) =>
      `${indent}  ${JSON.stringify(name)}: ${name === "inputs" && !indent ? format(value ?? {}, "  ") : inline(value)}`,
  );
  return `{\n${lines.join(",\n")}\n${indent}}`;
}

export function jobOf(descriptor: AnyDescriptor): Job {
  const { source = "", ...fields } = descriptor as { source?: string };
  return { descriptor: format(fields), source: stripIndent(source).trim() };
}

export function descriptorOf({ descriptor, source }: Job): AnyDescriptor {
  try {
    const fields = JSON.parse(descriptor);
    return fields?.op === "pipeline" ? { source, ...fields } : fields;
  } catch (error) {
    throw new Error(`The descriptor is not JSON. ${(error as Error).message}`);
  }
}
