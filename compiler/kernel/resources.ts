/** The uniforms, buffers, tables and workgroup arrays of one kernel, declared as they are first used. */
import type { Formula, IndexFormula, Size } from "../../runtime/program.ts";
import { type Index, uniform } from "../ir/integer.ts";
import type { ArrayDeclaration, TextureDeclaration } from "../ir/kernel.ts";
import { bytesOf } from "../ir/types.ts";
import { formulaLength } from "../recipe/formulas.ts";
import { type BufferType, Storage } from "./memory/storage.ts";
import type { KernelSettings } from "./settings.ts";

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

const exchangeArray = (name: string): ArrayDeclaration & { length: number } => ({
  name,
  space: "workgroup",
  element: "real",
  writable: true,
  length: 0,
});

export class Resources {
  readonly table = new Table<Formula>();
  readonly indices = new Table<IndexFormula>();
  /** The array that all exchanges share. Its length grows to fit the largest. */
  exchange = exchangeArray("fft_exchange");
  #otherExchange = exchangeArray("fft_other_exchange");
  readonly #ownArrays: ArrayDeclaration[] = [];
  /** The names of the uniforms, by the JSON of their sizes. */
  readonly #uniformNames = new Map<string, string>();
  readonly #uniformSizes = new Map<string, Size>();
  readonly #bound = new Map<string, Storage | TextureDeclaration>();
  readonly #settings: KernelSettings;

  constructor(settings: KernelSettings) {
    this.#settings = settings;
  }

  /** The first name that a size is given holds for the whole kernel. */
  uniform(size: Size, { name, most }: { name?: string; most?: number } = {}): Index {
    const key = JSON.stringify(size);
    const fresh = name ?? (typeof size === "string" ? size : `size${this.#uniformNames.size}`);
    const chosen = this.#uniformNames.get(key) ?? fresh;
    this.#uniformNames.set(key, chosen);
    this.#uniformSizes.set(chosen, size);
    return uniform(chosen, most);
  }

  /** All that were asked for. The simplifier may have dropped the uses of some. */
  get uniformNames(): string[] {
    return [...this.#uniformSizes.keys()];
  }

  sizeOf(uniformName: string): Size {
    return this.#uniformSizes.get(uniformName) as Size;
  }

  /** The first type that a buffer is given holds for the whole kernel. */
  buffer(buffer: string, type: BufferType): Storage {
    const known = this.#bound.get(buffer);
    if (known instanceof Storage) return known;
    const { partsOf, partBytes, double } = this.#settings;
    const storage = new Storage(buffer, type, partsOf(buffer), partBytes / bytesOf(type.element, double));
    this.#bound.set(buffer, storage);
    return storage;
  }

  texture(buffer: string, storedFormat?: string): TextureDeclaration {
    const texture: TextureDeclaration = { name: `fft_${buffer}`, space: "texture", storedFormat };
    this.#bound.set(buffer, texture);
    return texture;
  }

  /** Workgroup memory beside the exchange array. */
  workgroupArray(array: Pick<ArrayDeclaration, "name" | "element" | "atomic"> & { length: number }): ArrayDeclaration {
    const declaration: ArrayDeclaration = { ...array, space: "workgroup", writable: true };
    this.#ownArrays.push(declaration);
    return declaration;
  }

  /** Turns to the second exchange array, or back to the first, and makes it at least so long. */
  swapExchange(length: number): ArrayDeclaration {
    [this.exchange, this.#otherExchange] = [this.#otherExchange, this.exchange];
    this.exchange.length = Math.max(this.exchange.length, length);
    return this.exchange;
  }

  get workgroupArrays(): ArrayDeclaration[] {
    return [...this.#ownArrays, ...[this.exchange, this.#otherExchange].filter(({ length }) => length > 0)];
  }

  get bindings(): { declaration: ArrayDeclaration | TextureDeclaration; binding: NamedBinding }[] {
    return [...this.#bound].flatMap(([buffer, bound]): Resources["bindings"] => {
      if (!(bound instanceof Storage))
        return [{ declaration: bound, binding: { buffer, writable: bound.storedFormat !== undefined } }];
      return bound.parts.map((declaration, part) => ({
        declaration,
        binding: { buffer, writable: declaration.writable, ...(bound.parts.length > 1 && { part }) },
      }));
    });
  }
}
