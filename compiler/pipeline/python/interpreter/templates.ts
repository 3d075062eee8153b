/**
 * Functions that are written in the language itself. Their source holds only `def`s, and each is parsed when it is
 * first called. They see each other and the bare names, but not a pipeline's variables.
 */
import { builtin } from "../library/signature.ts";
import { type Namespace, namespaceWith } from "../names/modules.ts";
import { parseSource } from "../syntax/parse.ts";
import type { Statement } from "../syntax/tree.ts";
import { Callable, UnknownSize } from "../values/values.ts";
import { Interpreter } from "./interpreter.ts";
import { Scope } from "./scope.ts";

const IS_NULL_SIZE = builtin("_is_null(size)", (_, size) => size instanceof UnknownSize);

/** All that a pipeline can name, with the functions of `library` in `scipy.signal` unless they begin with `_`. */
export function namespaceOf(library: string): Namespace {
  function lazyFunction(source: string, name: string): Callable {
    let statements: Statement[] | undefined;
    return new Callable(name, (context, given) => {
      const caller = context.libraryFunction;
      context.libraryFunction ??= name;
      statements ??= parseSource(source);
      const { definition } = statements[0] as Extract<Statement, { kind: "def" }>;
      const result = new Interpreter(context, namespace).define(definition, scope).call(context, given);
      context.libraryFunction = caller;
      return result;
    });
  }

  const functions = library.split(/^(?=def )/m).flatMap((source) => {
    const name = /^def (\w+)/.exec(source)?.[1];
    return name ? [lazyFunction(source, name)] : [];
  });
  const namespace = namespaceWith(functions.filter(({ name }) => !name.startsWith("_")));
  const scope = new Scope(
    namespace.bareNames,
    [IS_NULL_SIZE, ...functions].map((each) => [each.name, each]),
  );
  return namespace;
}
