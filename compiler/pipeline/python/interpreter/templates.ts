/**
 * Functions that are written in the language itself. Their source holds only `def`s, and each is parsed when it is
 * first called. They see those of their own library and the bare names, but not a pipeline's variables.
 */
import { LINALG_LIBRARY, NUMPY_LIBRARY } from "../../../../templates/numpy.ts";
import { SIGNAL_LIBRARY } from "../../../../templates/signal/index.ts";
import { builtin } from "../library/signature.ts";
import { type Namespace, namespaceWith } from "../names/modules.ts";
import { parseSource } from "../syntax/parse.ts";
import type { Statement } from "../syntax/tree.ts";
import { toBigInteger } from "../values/arguments.ts";
import { Callable, UnknownSize } from "../values/values.ts";
import { Interpreter } from "./interpreter.ts";
import { Scope } from "./scope.ts";

/** What the language itself cannot say. */
const INTRINSICS = [
  builtin("_is_null(size)", (_, size) => size instanceof UnknownSize),
  builtin("_integer(value)", (_, value) => toBigInteger(value, "An axis or a count")),
];

/** Those whose names do not begin with `_`. */
function publicFunctionsOf(library: string): Callable[] {
  function lazyFunction(source: string, name: string): Callable {
    let statements: Statement[] | undefined;
    return new Callable(name, (context, given) => {
      const caller = context.libraryFunction;
      context.libraryFunction ??= name;
      statements ??= parseSource(source);
      const { definition } = statements[0] as Extract<Statement, { kind: "def" }>;
      const scope = new Scope(NAMESPACE.bareNames, ownNames);
      const result = new Interpreter(context, NAMESPACE).define(definition, scope).call(context, given);
      context.libraryFunction = caller;
      return result;
    });
  }

  const functions = library.split(/^(?=def )/m).flatMap((source) => {
    const name = /^def (\w+)/.exec(source)?.[1];
    return name ? [lazyFunction(source, name)] : [];
  });
  const ownNames = [...INTRINSICS, ...functions].map((each): [string, Callable] => [each.name, each]);
  return functions.filter(({ name }) => !name.startsWith("_"));
}

/** All that a pipeline can name. */
export const NAMESPACE: Namespace = namespaceWith({
  numpy: publicFunctionsOf(NUMPY_LIBRARY),
  linalg: publicFunctionsOf(LINALG_LIBRARY),
  signal: publicFunctionsOf(SIGNAL_LIBRARY),
});
