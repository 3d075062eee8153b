/** What `wgsl_reflect` finds in declarations. The caller brings the library, since `plan` loads it only for hooks. */
import type { ArrayInfo, StructInfo, TypeInfo, VariableInfo, WgslReflect } from "wgsl_reflect";
import type { Precision } from "../../runtime/program.ts";
import { type Declaration, type Token, WgslMistake } from "./tokens.ts";

export type Library = typeof import("wgsl_reflect");

export interface Reflection {
  module: WgslReflect;
  resources: VariableInfo[];
  /** As WebGPU counts them against its limit. */
  workgroupBytes: Map<string, number>;
}

/** In f64 the arithmetic chooses the types, so only their layout is known. */
const NUMBER_TYPES = {
  single: "alias Real = f32; alias Complex = vec2f;",
  double: "struct Real { words: vec2u } struct Complex { words: vec4u }",
};

/** Respells the valid WGSL that the library's parser trips over, and `bool`, to which it gives no size. */
export function plainText(tokens: readonly Token[]): string {
  let inCondition = false;
  const spell = ({ text }: Token, next = ""): string => {
    // It would take a condition that starts with a bracket to end with that bracket.
    if (inCondition ? text === "{" || text === ";" : /^(if|while|switch)$/.test(text)) {
      inCondition = !inCondition;
      return inCondition ? `${text} (` : `) ${text}`;
    }
    if (text === "-" && /^[\d.]/.test(next)) return "- ";
    if (text === "," && /^[)>]$/.test(next)) return "";
    if (text === "const_assert") return "_ =";
    if (text === "bool") return "u32";
    return /^(0[xX].*[.pP]|[\d.].*lf$)/.test(text) ? "1.0" : text;
  };
  return tokens.map((token, place) => token.gap + spell(token, tokens[place + 1]?.text)).join("");
}

/** The library's walk through a chain of calls can take exponential time, so it sees no function's body. */
function withoutBody({ keyword, tokens }: Declaration): Token[] {
  if (keyword !== "fn") return tokens;
  return [...tokens.slice(0, tokens.findIndex(({ text }) => text === "{") + 1), tokens[tokens.length - 1]];
}

function parse({ WgslParser }: Library, text: string): ReturnType<Library["WgslParser"]["Parse"]> {
  const parser = new WgslParser();
  try {
    return parser.parse(text);
  } catch (error) {
    const [, reason = "Invalid syntax", line] = String(error).match(/^Error: (.*?)\.+ Line: (\d+)$/) ?? [];
    // What is expected after a statement belongs on that statement's line.
    const near = /after/.test(reason) ? parser._previous() : parser._peek();
    throw new WgslMistake(near?.line ?? Number(line ?? 1), `${reason}.`);
  }
}

const lineBreaksOf = ({ tokens }: Declaration): string => tokens.map(({ gap }) => gap).join("");

/** The library lets an operand be left out. */
const GAP = /^([=*/%&|^] [;,)\]]|[,(] ,)$/;

export function checkSyntax(library: Library, declarations: Declaration[]): void {
  const tokens = declarations.flatMap((declaration) => declaration.tokens);
  const stranded = tokens.find(({ text }, place) => GAP.test(`${text} ${tokens[place + 1]?.text}`));
  if (stranded) throw new WgslMistake(stranded.line, `a value must follow \`${stranded.text}\`.`);
  parse(library, declarations.map((each) => (each.name ? plainText(each.tokens) : lineBreaksOf(each))).join(""));
}

export function reflect(library: Library, declarations: Declaration[], precision: Precision): Reflection {
  const named = declarations.filter(({ name }) => name);
  const text = named.map((declaration) => plainText(withoutBody(declaration))).join(" ");
  // The library needs types and constants before their use, which WGSL does not.
  const ahead = named.filter(({ keyword }) => keyword === "const" || keyword === "alias");
  const numbers = NUMBER_TYPES[precision === "f64" ? "double" : "single"];
  const tree = parse(library, `${numbers} ${ahead.map(({ tokens }) => plainText(tokens)).join(" ")} ${text}`);
  const module = new library.WgslReflect();
  module.updateAST(tree);
  const shared = tree.flatMap((node): [string, number][] =>
    node instanceof library.Var && node.storage === "workgroup" && node.type
      ? [[node.name, Math.ceil(module.getTypeInfo(node.type).size / 16) * 16]]
      : [],
  );
  const resources = [...module.uniforms, ...module.storage, ...module.textures, ...module.samplers];
  return { module, resources, workgroupBytes: new Map(shared) };
}

/** Whether the library's size for a type is sure: it is not with an open-ended array or a member's own layout. */
export function hasPlainSize(type: TypeInfo): boolean {
  if (type.isArray) return (type as ArrayInfo).count > 0 && hasPlainSize((type as ArrayInfo).format);
  if (!type.isStruct) return type.size > 0;
  return (type as StructInfo).members.every((member) => !member.attributes?.length && hasPlainSize(member.type));
}
