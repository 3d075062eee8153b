/** From the parser's expressions to ours. */
import type { SyntaxNode } from "@lezer/common";
import { type Place, refuse } from "../refusal.ts";
import { readNumber, readString } from "./literals.ts";
import { isLogical, readLogic } from "./logic.ts";
import { childrenOf, type Reader, splitAt } from "./reader.ts";
import type { ArithmeticOperator, Expression, FunctionSyntax, Link, UnaryOperator } from "./tree.ts";

const GENERATORS = "Generators are not supported. Write a list in square brackets, or a `for` loop.";
const COLLECTIONS = "Dictionaries and sets are not supported. Use a tuple, or separate names.";

const UNSUPPORTED: Record<string, string | undefined> = {
  ComprehensionExpression: GENERATORS,
  YieldExpression: GENERATORS,
  DictionaryExpression: COLLECTIONS,
  DictionaryComprehensionExpression: COLLECTIONS,
  SetExpression: COLLECTIONS,
  SetComprehensionExpression: COLLECTIONS,
};

/** One item of a list of them: an expression, `*expression` or `name := expression`. */
function readItem(reader: Reader, run: SyntaxNode[]): Expression {
  const [first, second, third] = run;
  const at = reader.at(first);
  if (run.length === 1) return readExpression(reader, first);
  if (first.name === "*") return { kind: "starred", operand: readExpression(reader, second), at };
  if (first.name === "**") refuse("`**` arguments are not supported. Write each keyword out.", at);
  if (run.some(({ name }) => name === "for")) refuse(GENERATORS, at);
  if (first.name !== "VariableName") refuse("`:=` assigns only to a name. Use a separate statement.", at);
  return { kind: "walrus", value: readExpression(reader, third), name: reader.assignedName(first), at };
}

const readItems = (reader: Reader, nodes: SyntaxNode[]): Expression[] =>
  splitAt(",", nodes).map((run) => readItem(reader, run));

/** Items with no brackets of their own, which a comma makes a tuple. */
export function readBareTuple(reader: Reader, nodes: SyntaxNode[]): Expression {
  const items = readItems(reader, nodes);
  if (nodes.some(({ name }) => name === ",")) return { kind: "tuple", items, at: items[0].at };
  if (items[0].kind === "starred") refuse("`*` unpacks only into a tuple, a list or a call. Remove it.", items[0].at);
  return items[0];
}

/** Checks that an expression can be assigned to, and records its names. */
export function asTarget(reader: Reader, target: Expression): Expression {
  if (target.kind === "name") reader.assigned.add(target.name);
  else if (target.kind === "tuple" || target.kind === "list") for (const item of target.items) asTarget(reader, item);
  else if (target.kind !== "subscript" && target.kind !== "attribute") {
    refuse("This cannot be assigned to. Write a name, a slice, or a tuple of those.", target.at);
  }
  return target;
}

/** A long sum is one node of many links, so its length does not count as nesting. */
function readArithmetic(reader: Reader, root: SyntaxNode): Expression {
  const steps: SyntaxNode[][] = [];
  let left = root;
  while (left.name === "BinaryExpression") {
    const [inner, ...step] = childrenOf(left);
    steps.push(step);
    left = inner;
  }
  const first = readExpression(reader, left);
  const links = steps.toReversed().map(
    ([operator, operand]): Link<ArithmeticOperator> => ({
      operator: reader.text(operator) as ArithmeticOperator,
      operand: readExpression(reader, operand),
      at: reader.at(operator),
    }),
  );
  return { kind: "arithmetic", first, links, at: first.at };
}

function readCall(reader: Reader, [calleeNode, list]: SyntaxNode[]): Expression {
  const callee = readExpression(reader, calleeNode);
  const positional: Expression[] = [];
  const keywords = new Map<string, Expression>();
  for (const run of splitAt(",", childrenOf(list).slice(1, -1))) {
    if (run.length === 3 && reader.text(run[1]) === "=") {
      const name = reader.name(run[0]);
      if (keywords.has(name)) reader.refuse(run[0], `\`${name}\` is given twice. Remove one.`);
      keywords.set(name, readExpression(reader, run[2]));
    } else {
      positional.push(readItem(reader, run));
      if (keywords.size > 0) reader.refuse(run[0], "This argument follows a keyword argument. Name it, or move it.");
    }
  }
  return { kind: "call", callee, positional, keywords: [...keywords], at: callee.at };
}

function readSlice(reader: Reader, parts: SyntaxNode[], at: Place): Expression {
  const bounds: (Expression | undefined)[] = [undefined];
  for (const part of parts) {
    if (part.name === ":") bounds.push(undefined);
    else bounds[bounds.length - 1] = readExpression(reader, part);
  }
  return { kind: "slice", bounds, at };
}

function readMember(reader: Reader, [ownerNode, member, property]: SyntaxNode[]): Expression {
  const owner = readExpression(reader, ownerNode);
  if (property) return { kind: "attribute", owner, name: reader.name(property), at: reader.at(property) };
  const index = readBareTuple(reader, childrenOf(member).slice(1, -1));
  return { kind: "subscript", owner, index, at: reader.at(member) };
}

function readComprehension(reader: Reader, parts: SyntaxNode[], at: Place): Expression {
  const split = parts.findIndex(({ name }) => name === "in");
  const [sourceNode, ...filter] = parts.slice(split + 1);
  const isSimple = parts[1].name === "for" && (filter.length === 0 || (filter.length === 2 && filter[0].name === "if"));
  if (!isSimple) refuse("A list comprehension may have one `for` and one `if`. Write loops instead.", at);
  const [target] = reader.inOwnScope(() => asTarget(reader, readBareTuple(reader, parts.slice(2, split))));
  const [[item, source, condition], assigned] = reader.inOwnScope(() =>
    [parts[0], sourceNode, ...filter.slice(1)].map((node) => readExpression(reader, node)),
  );
  if (assigned.size > 0) refuse("`:=` is not supported in a list comprehension. Write a loop instead.", at);
  return { kind: "comprehension", item, target, source, condition, at };
}

export function readParameters(reader: Reader, list: SyntaxNode): FunctionSyntax["parameters"] {
  const parameters: FunctionSyntax["parameters"] = [];
  const nodes = childrenOf(list).filter(({ name }) => !["(", ")", "TypeDef"].includes(name));
  let passing: "either" | "keyword" = "either";
  for (const run of splitAt(",", nodes)) {
    const [first, second, third] = run;
    const isStar = first.name === "*";
    if (isStar ? passing === "keyword" : first.name !== "VariableName") {
      reader.refuse(first, "This kind of parameter is not supported. Write `name`, `name=default` or one `*`.");
    }
    if (isStar) passing = "keyword";
    if (isStar && !second) continue;
    const name = reader.name(isStar ? second : first);
    if (parameters.some((each) => each.name === name)) reader.refuse(first, `\`${name}\` is listed twice. Rename one.`);
    if (passing === "either" && !third && parameters.at(-1)?.fallback) {
      reader.refuse(first, `\`${name}\` follows a parameter with a default. Give it one, or move it.`);
    }
    parameters.push({ name, passing: isStar ? "rest" : passing, fallback: third && readExpression(reader, third) });
  }
  return parameters;
}

function readLambda(reader: Reader, parts: SyntaxNode[], at: Place): Expression {
  const list = parts.find(({ name }) => name === "ParamList");
  const parameters = list ? readParameters(reader, list) : [];
  const [value, locals] = reader.inOwnScope(() => readExpression(reader, parts[parts.length - 1]));
  return {
    kind: "lambda",
    definition: { name: "lambda", parameters, body: [{ kind: "return", value, at }], locals },
    at,
  };
}

function readCompound(reader: Reader, node: SyntaxNode): Expression {
  const [parts, at] = [childrenOf(node), reader.at(node)];
  const read = (part: SyntaxNode): Expression => readExpression(reader, part);
  if (isLogical(node)) return readLogic(reader, node, read);
  switch (node.name) {
    case "BinaryExpression":
      return readArithmetic(reader, node);
    case "UnaryExpression":
      return { kind: "unary", operator: reader.text(parts[0]) as UnaryOperator, operand: read(parts[1]), at };
    case "ConditionalExpression":
      return { kind: "conditional", chosen: read(parts[0]), condition: read(parts[2]), otherwise: read(parts[4]), at };
    case "NamedExpression":
      return readItem(reader, parts);
    case "ParenthesizedExpression":
      return readBareTuple(reader, parts.slice(1, -1));
    case "TupleExpression":
      return { kind: "tuple", items: readItems(reader, parts.slice(1, -1)), at };
    case "ArrayExpression":
      return { kind: "list", items: readItems(reader, parts.slice(1, -1)), at };
    case "ArrayComprehensionExpression":
      return readComprehension(reader, parts.slice(1, -1), at);
    case "CallExpression":
      return readCall(reader, parts);
    case "MemberExpression":
      return readMember(reader, parts);
    case "Slice":
      return readSlice(reader, parts, at);
    case "LambdaExpression":
      return readLambda(reader, parts, at);
    default:
      return refuse(UNSUPPORTED[node.name] ?? "This kind of expression is not supported. Use plain NumPy calls.", at);
  }
}

export function readExpression(reader: Reader, node: SyntaxNode): Expression {
  switch (node.name) {
    case "VariableName":
      return { kind: "name", name: reader.name(node), at: reader.at(node) };
    case "Number":
      return readNumber(reader, node);
    case "String":
    case "FormatString":
    case "ContinuedString":
      return { kind: "constant", value: readString(reader, node), at: reader.at(node) };
    case "Boolean":
      return { kind: "constant", value: reader.text(node) === "True", at: reader.at(node) };
    case "None":
      return { kind: "constant", value: null, at: reader.at(node) };
    case "Ellipsis":
      return { kind: "ellipsis", at: reader.at(node) };
    default:
      return reader.nested(node, () => readCompound(reader, node));
  }
}
