/** The uniforms, buffers, tables and workgroup variables of one shader, declared as they are first used. */
import type { Formula, IndexFormula, Size } from "../../runtime/program.ts";
import { formulaLength } from "../recipe/formulas.ts";
import type { KernelSettings } from "./context.ts";
import { type Declared, Storage } from "./storage.ts";

/** A binding, before the buffers of all passes are numbered. */
export interface NamedBinding {
  buffer: string;
  writable: boolean;
  part?: number;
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
  readonly table = new Table<Formula>();
  readonly indices = new Table<IndexFormula>();
  readonly workgroupVariables: string[] = [];
  readonly functions = new Set<string>();
  readonly #fields = new Map<string, { name: string; size: Size }>();
  readonly #buffers = new Map<string, Storage>();
  readonly #settings: KernelSettings;

  constructor(settings: KernelSettings) {
    this.#settings = settings;
  }

  uniform(size: Size, name = typeof size === "string" ? size : `size${this.#fields.size}`): string {
    const key = JSON.stringify(size);
    const field = this.#fields.get(key) ?? { name, size };
    this.#fields.set(key, field);
    return `fft_sizes.${field.name}`;
  }

  /** The first declaration of a buffer holds for the whole shader. */
  declare(buffer: string, declared: Declared): Storage {
    const { partsOf, partBytes } = this.#settings;
    const storage =
      this.#buffers.get(buffer) ?? new Storage(buffer, declared, declared.bytes ? partsOf(buffer) : 1, partBytes);
    this.#buffers.set(buffer, storage);
    return storage;
  }

  /** The module-scope declarations for `code`, and its uniforms and bindings in the same order. */
  finish(code: string): { declarations: string[]; uniforms: Size[]; bindings: NamedBinding[] } {
    const used = [...this.#fields.values()].filter(({ name }) => code.includes(`fft_sizes.${name}`));
    const fields = used.map(({ name }) => `${name}: u32`).join(", ");
    const declarations = [`struct fft_Sizes { ${fields} }`, "@group(0) @binding(0) var<uniform> fft_sizes: fft_Sizes;"];
    const bindings: NamedBinding[] = [];
    for (const [buffer, storage] of this.#buffers) {
      const { writable, parts } = storage;
      for (let part = 0; part < parts; part++) {
        bindings.push(parts > 1 ? { buffer, writable, part } : { buffer, writable });
        declarations.push(`@group(0) @binding(${bindings.length}) ${storage.variable(part)};`);
      }
      declarations.push(...storage.functions());
    }
    return {
      declarations: [...declarations, ...this.workgroupVariables, ...this.functions],
      uniforms: used.map(({ size }) => size),
      bindings,
    };
  }
}
