/** Where the elements of the user's arrays lie. */
import type { Port, Precision, TextureFormat } from "../../../runtime/program.ts";
import { packedStrides } from "../../math/sizes.ts";
import type { OpArray } from "../ops/resolved-op.ts";
import type { UserArray } from "../problem.ts";
import { refuse, showList } from "../refuse.ts";
import type { Layout, ValidDescriptor } from "../schema.ts";

export type PortName = "input" | "output";

/** What a descriptor says of one array. */
export interface GivenLayout {
  /** The layout's path in the descriptor, such as "input" or "inputs.x". */
  field: string;
  side: PortName;
  layout: Layout;
  precision: Precision;
  /** For messages: how to make this array real. */
  realFix: string;
}

export const BUFFER_FIELDS = ["type", "strides", "offset", "planar", "pairs"] as const;

export const channelsOf = (format: TextureFormat): string => format.slice(0, format.search(/\d/));

function textureOf({ field: owner, side, layout, precision, realFix }: GivenLayout, complex: boolean): Port["texture"] {
  if (!layout.texture) return undefined;
  const field = `${owner}.texture`;
  const clash = BUFFER_FIELDS.find((name) => layout[name]);
  if (clash) refuse(`${owner}.${clash}`, `describes a buffer, but the ${side} is a texture. Remove one of the two.`);
  if (precision !== "f32") refuse(field, `needs \`precision\` "f32", not "${precision}". Its format sets the storage.`);
  const usual = complex ? "rg" : "r";
  const { format, channels = usual } = layout.texture;
  const offered = channelsOf(format);
  if (offered.length < usual.length) {
    refuse(`${field}.format`, `${format} has one channel, but the ${side} is complex. Use rg32float, or ${realFix}.`);
  }
  const distinct = new Set([...channels.slice(0, 4)].filter((channel) => offered.includes(channel)));
  if (channels.length !== usual.length || distinct.size !== usual.length) {
    const wanted = complex
      ? `two different letters of "${offered}" for complex`
      : `one letter of "${offered}" for real`;
    refuse(`${field}.channels`, `is "${channels.slice(0, 8)}", but must be ${wanted} data, such as "${usual}".`);
  }
  return { format, channels };
}

export function layOut(given: GivenLayout, { shape, complex, paddedShape }: OpArray): Omit<UserArray, "shift"> {
  const { field, side, precision } = given;
  const { type, strides, offset = 0, planar = false, pairs = false } = given.layout;
  if (strides && strides.length !== shape.length) {
    refuse(
      `${field}.strides`,
      `${showList(strides)} does not fit the ${side}'s ${shape.length} axes. Give one per axis.`,
    );
  }
  if (planar && !complex) refuse(`${field}.planar`, `splits complex data, but the ${side} is real. Remove it.`);
  if (pairs && precision !== "f64") refuse(`${field}.pairs`, 'needs `precision` "f64". Set that, or remove it.');
  if (pairs && type)
    refuse(`${field}.pairs`, `holds floats, but \`${field}.type\` is "${type}". Remove one of the two.`);
  const texture = textureOf(given, complex);
  const layout = { strides: strides ?? packedStrides(paddedShape ?? shape), offset, planar, pairs };
  return { shape, complex, ...layout, ...(type && { type }), ...(texture && { texture }) };
}

/** One side of a plain op. */
export function layOutSide(descriptor: ValidDescriptor, side: PortName, type: OpArray): UserArray {
  const { precision = "f32", inPlace, [side]: layout = {} } = descriptor;
  if (layout.texture && inPlace) refuse(`${side}.texture`, "cannot be used in place. Remove `inPlace`.");
  const realFix = side === "input" ? "`input.real` or a real op" : "`output.value`";
  const { texture, ...array } = layOut({ field: side, side, layout, precision, realFix }, type);
  return { ...array, shift: layout.shift ?? false, ...(texture && { texture }) };
}

export function checkSharedBuffer(input: UserArray, output: UserArray): void {
  if (input.type !== output.type) {
    refuse("inPlace", "needs `input.type` and `output.type` to be the same. Make them agree, or work out of place.");
  }
  if (input.planar === output.planar) return;
  refuse("inPlace", "needs the input and the output both planar, or neither. Make them agree, or work out of place.");
}

export function checkGeneratedInput({ input = {}, load, inPlace }: ValidDescriptor): void {
  if (!load) refuse("input.generated", "needs a `load` hook to make up the input. Add one.");
  if (inPlace) refuse("inPlace", "does not apply when the input is generated, as there is no input buffer. Remove it.");
  const clash = [...BUFFER_FIELDS, "texture" as const].find((name) => input[name]);
  if (clash) refuse(`input.${clash}`, "does not apply when the input is generated, as nothing is read. Remove it.");
}
