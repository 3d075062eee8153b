/** One buffer or texture of a shader. A buffer that outgrows a binding is spread over several, its *parts*. */
import { LimitError } from "../../runtime/errors.ts";
import { type Index, sum } from "../ir/integer.ts";
import { range } from "../math/number-theory.ts";

export interface Declared {
  writable: boolean;
  /** In WGSL: the type of one element, or of the texture. */
  type: string;
  /** A texture has none. */
  bytes?: number;
}

/** The WGSL on either side of an address. */
type Around = [before: string, after: string];
type Access = [around: Around, address: Index];

const MOST_PARTS = 64;

export class Storage {
  readonly writable: boolean;
  readonly parts: number;
  readonly #buffer: string;
  readonly #declared: Declared;
  readonly #perPart: number;
  /** Whether some access finds its part only at run time. */
  readonly #searches = { read: false, write: false };

  constructor(buffer: string, declared: Declared, parts: number, partBytes: number) {
    if (parts > MOST_PARTS)
      throw new LimitError(`The ${buffer} would need ${parts} bindings on this target. Use a smaller transform.`);
    this.parts = parts;
    this.#buffer = buffer;
    this.#declared = declared;
    this.writable = declared.writable;
    this.#perPart = partBytes / (declared.bytes ?? 1);
  }

  name(part = 0): string {
    return `fft_${this.#buffer}${this.parts > 1 ? part : ""}`;
  }

  get #atomic(): boolean {
    return this.#declared.type === "atomic<u32>";
  }

  /** The last part takes all that is left. */
  #partOf(address: number): number {
    return Math.max(0, Math.min(Math.floor(address / this.#perPart), this.parts - 1));
  }

  /** A plain access where the address's range tells its part, and otherwise a call. */
  #access(kind: "read" | "write", address: Index, plain: (part: number) => Around, moreArguments = ""): Access {
    if (this.parts === 1) return [plain(0), address];
    const part = this.#partOf(address.max);
    if (part === this.#partOf(address.min)) return [plain(part), sum(address, -part * this.#perPart)];
    this.#searches[kind] = true;
    return [[`fft_${kind}_${this.#buffer}(`, `${moreArguments})`], address];
  }

  #load(part: number): Around {
    return this.#atomic ? [`atomicLoad(&${this.name(part)}[`, "])"] : [`${this.name(part)}[`, "]"];
  }

  #store(part: number, value: string): Around {
    return this.#atomic ? [`atomicXor(&${this.name(part)}[`, `], ${value})`] : [`${this.name(part)}[`, `] = ${value}`];
  }

  read(address: Index): Access {
    return this.#access("read", address, (part) => this.#load(part));
  }

  /** On an array of atomics, it flips the given bits. */
  write(address: Index, value: string): Access {
    return this.#access("write", address, (part) => this.#store(part, value), `, ${value}`);
  }

  /** The declaration of one part, less its attributes. */
  variable(part: number): string {
    const { type, bytes } = this.#declared;
    if (!bytes) return `var ${this.name()}: ${type}`;
    return `var<storage, ${this.writable ? "read_write" : "read"}> ${this.name(part)}: array<${type}>`;
  }

  /** The body of a function that runs the statement for the part which holds `i`. */
  #branches(statement: (part: number, address: string) => string): string {
    const branches = range(this.parts).map((part) => {
      const body = `{ ${statement(part, `i - ${part * this.#perPart}u`)}; }`;
      return part === this.parts - 1 ? body : `if i < ${(part + 1) * this.#perPart}u ${body}`;
    });
    return branches.join("\n  else ");
  }

  /** Behind branches, each load waits for the one before. Loading from every part is faster, but could race with a store. */
  #reader(): string {
    if (this.writable) return this.#branches((part, address) => `return ${this.#load(part).join(address)}`);
    const selected = range(this.parts)
      .map((part) => this.#load(part).join(`select(0u, i - ${part * this.#perPart}u, part == ${part}u)`))
      .reduce((earlier, value, part) => `select(${earlier}, ${value}, part == ${part}u)`);
    return `let part = min(i / ${this.#perPart}u, ${this.parts - 1}u);\n  return ${selected};`;
  }

  /** The functions that the accesses so far have called. */
  functions(): string[] {
    const type = this.#atomic ? "u32" : this.#declared.type;
    const writer = (): string => this.#branches((part, address) => this.#store(part, "value").join(address));
    return [
      ...(this.#searches.read ? [`fn fft_read_${this.#buffer}(i: u32) -> ${type} {\n  ${this.#reader()}\n}`] : []),
      ...(this.#searches.write ? [`fn fft_write_${this.#buffer}(i: u32, value: ${type}) {\n  ${writer()}\n}`] : []),
    ];
  }
}
