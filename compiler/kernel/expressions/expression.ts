/** The step that evaluates any arithmetic at one position. */
import { type Complex, fromReal, join, split } from "../../ir/complex.ts";
import { real } from "../../ir/graph.ts";
import type { Index } from "../../ir/integer.ts";
import type { ElementType } from "../../pipeline/graph/nodes.ts";
import type { Operand, Term } from "../../recipe/steps.ts";
import { coordinate, type KernelBuilder, type Position, type View } from "../builder.ts";
import { weighted } from "../steps/maps.ts";
import { pointwiseFunction, type Typed } from "./functions.ts";
import { fromInteger } from "./integers.ts";
import { PlainArithmetic } from "./plain.ts";

/** `open` gives the view of an operand. It is called once for each. */
export function expressionOf(
  builder: KernelBuilder,
  terms: Term[],
  open: (operand: Operand) => View,
): (at: Position, streamed: Complex) => Complex {
  const { graph } = builder;
  const plain = new PlainArithmetic(graph, builder.settings.double);
  const views = terms.map((term) => (term.kind === "operand" ? open(term.operand) : undefined));

  function ofIndex(value: Index, type: ElementType): Complex {
    const integer = graph.cast("convert", "i32", value);
    return type === "integer" ? fromInteger(graph, integer) : fromReal(real(graph.call("real_from_i32", integer)));
  }

  return (at, streamed) => {
    const results: Typed[] = [];
    const evaluated = (term: Term, place: number): Complex => {
      switch (term.kind) {
        case "streamed":
          return streamed;
        case "operand":
          return (views[place] as View)(at);
        case "number":
          if (term.type === "integer") return fromInteger(graph, graph.constant("i32", Number(term.re)));
          return { re: plain.number(Number(term.re)), im: plain.number(Number(term.im)) };
        case "position":
          return ofIndex(coordinate(at, term.dim), term.type);
        case "size":
          return ofIndex(builder.size(term.size), term.type);
        case "call":
          return pointwiseFunction(
            plain,
            term.name,
            term.of.map((earlier) => results[earlier]),
          );
        case "productHook": {
          const [signal, kernel = fromReal(plain.number(1))] = term.of.map((earlier) => results[earlier].value);
          const position = term.at.map((digits) => weighted(digits, at));
          return split(graph, graph.hook("product", [join(graph, signal), join(graph, kernel)], position));
        }
      }
    };
    for (const [place, term] of terms.entries()) {
      const value = evaluated(term, place);
      results.push({ value: term.type === "real" ? fromReal(value.re) : value, type: term.type });
    }
    return results[results.length - 1].value;
  };
}
