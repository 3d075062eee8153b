/** The uniforms, buffers, tables and workgroup variables of one shader, declared as they are first used. */
import { LimitError } from "../../runtime/errors.ts";
import type { Formula, IndexFormula, Size } from "../../runtime/program.ts";
import type { Graph, Node } from "../ir/graph.ts";
import type { Index } from "../ir/integer.ts";
import { formulaLength } from "../plan/formulas.ts";
import type { KernelSettings } from "./context.ts";

/** A binding, before the buffers of all passes are numbered. */
export interface NamedBinding {
  buffer: string;
  writable: boolean;
  part?: number;
}

interface Declared {
  writable: boolean;
  /** The WGSL type of one element, and its bytes; or the texture's type. */
  type: string;
  bytes?: number;
}

/** Formulas end to end, each stored once. */
class Table<F extends Formula | IndexFormula> {
  readonly formulas: F[] = [];
  length = 0;
  readonly #byObject = new Map<F, number>();
  readonly #byText = new Map<string, number>();

  startOf(formula: F): number {
    let start = this.#byObject.get(formula);
    if (start !== undefined) return start;
    const text = JSON.stringify(formula);
    start = this.#byText.get(text);
    if (start === undefined) {
      start = this.length;
      this.#byText.set(text, start);
      this.formulas.push(formula);
      this.length += formulaLength(formula);
    }
    this.#byObject.set(formula, start);
    return start;
  }
}

export class Resources {
  readonly uniforms: Size[] = [];
  readonly table = new Table<Formula>();
  readonly indices = new Table<IndexFormula>();
  readonly workgroupVariables: string[] = [];
  readonly functions = new Set<string>();
  readonly #fields = new Map<string, string>();
  readonly #buffers = new Map<string, Declared>();
  readonly #settings: KernelSettings;
  readonly #graph: Graph;

  constructor(settings: KernelSettings, graph: Graph) {
    this.#settings = settings;
    this.#graph = graph;
  }

  uniform(size: Size, name = typeof size === "string" ? size : `size${this.uniforms.length}`): string {
    const key = JSON.stringify(size);
    if (!this.#fields.has(key)) {
      this.#fields.set(key, name);
      this.uniforms.push(size);
    }
    return `fft_sizes.${this.#fields.get(key)}`;
  }

  declare(buffer: string, declared: Declared): string {
    const writable = declared.writable || this.#buffers.get(buffer)?.writable === true;
    this.#buffers.set(buffer, { ...declared, writable });
    return `fft_${buffer}`;
  }

  #parts(buffer: string): number {
    return this.#buffers.get(buffer)?.bytes ? this.#settings.partsOf(buffer) : 1;
  }

  read(buffer: string, address: Index): Node {
    if (this.#parts(buffer) > 1) return this.#graph.wgsl`fft_read_${buffer}(${address})`;
    return this.#graph.wgsl`${this.#access(buffer, `fft_${buffer}[`)}${address}${this.#isAtomic(buffer) ? "])" : "]"}`;
  }

  /** A statement. On an array of atomics, it flips the given bits. */
  write(buffer: string, address: string, value: string): string {
    if (this.#parts(buffer) > 1) return `fft_write_${buffer}(${address}, ${value});`;
    return this.#assign(buffer, `fft_${buffer}[${address}]`, value);
  }

  #isAtomic(buffer: string): boolean {
    return this.#buffers.get(buffer)?.type === "atomic<u32>";
  }

  #access(buffer: string, opening: string): string {
    return this.#isAtomic(buffer) ? `atomicLoad(&${opening}` : opening;
  }

  #assign(buffer: string, place: string, value: string): string {
    return this.#isAtomic(buffer) ? `atomicXor(&${place}, ${value});` : `${place} = ${value};`;
  }

  /** Functions that reach a buffer which is spread over several bindings. */
  #accessors(buffer: string, { type, bytes = 1, writable }: Declared): string[] {
    const perPart = this.#settings.partBytes / bytes;
    const valueType = this.#isAtomic(buffer) ? "u32" : type;
    const branches = (statement: (place: string) => string): string => {
      const parts = Array.from({ length: this.#parts(buffer) }, (_, part) => {
        const body = `{ ${statement(`fft_${buffer}${part}[i - ${part * perPart}u]`)} }`;
        return part === this.#parts(buffer) - 1 ? body : `if i < ${(part + 1) * perPart}u ${body}`;
      });
      return `{\n  ${parts.join("\n  else ")}\n}`;
    };
    const load = (place: string): string =>
      `return ${this.#access(buffer, place)}${this.#isAtomic(buffer) ? ")" : ""};`;
    const reader = `fn fft_read_${buffer}(i: u32) -> ${valueType} ${branches(load)}`;
    const writer = `fn fft_write_${buffer}(i: u32, value: ${valueType}) ${branches((place) => this.#assign(buffer, place, "value"))}`;
    return writable ? [reader, writer] : [reader];
  }

  /** The module-scope declarations, and the bindings in the same order. */
  finish(): { declarations: string[]; bindings: NamedBinding[] } {
    const fields = [...this.#fields.values()].map((name) => `${name}: u32`).join(", ");
    const declarations = [`struct fft_Sizes { ${fields} }`, "@group(0) @binding(0) var<uniform> fft_sizes: fft_Sizes;"];
    const bindings: NamedBinding[] = [];
    for (const [buffer, declared] of this.#buffers) {
      const { writable, type, bytes } = declared;
      const parts = this.#parts(buffer);
      if (parts > 64)
        throw new LimitError(`The ${buffer} would need ${parts} bindings on this target. Use a smaller transform.`);
      for (let part = 0; part < parts; part++) {
        bindings.push(parts > 1 ? { buffer, writable, part } : { buffer, writable });
        const name = `fft_${buffer}${parts > 1 ? part : ""}`;
        const variable = bytes
          ? `var<storage, ${writable ? "read_write" : "read"}> ${name}: array<${type}>`
          : `var ${name}: ${type}`;
        declarations.push(`@group(0) @binding(${bindings.length}) ${variable};`);
      }
      if (parts > 1) declarations.push(...this.#accessors(buffer, declared));
    }
    return { declarations: [...declarations, ...this.workgroupVariables, ...this.functions], bindings };
  }
}
