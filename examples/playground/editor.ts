/** A clear text area over a coloured copy of its text, whose lines are numbered and can carry marks. */
import { highlight } from "../shared/code.ts";
import { create, element } from "../shared/page.ts";

export class Editor {
  readonly #input: HTMLTextAreaElement;
  readonly #listing: Element;
  readonly #language: string;

  constructor(id: string, language: string, onEdit: () => void) {
    this.#input = element(id);
    this.#listing = this.#input.previousElementSibling as Element;
    this.#language = language;
    this.#input.oninput = () => {
      this.clearMarks();
      onEdit();
    };
  }

  get text(): string {
    return this.#input.value;
  }

  set text(text: string) {
    this.#input.value = text;
    this.clearMarks();
  }

  /** Lines count from 1. */
  line(number: number): Element | undefined {
    return this.#listing.children[number - 1];
  }

  mark(number: number, mark: Node): void {
    this.line(number)?.firstElementChild?.append(mark);
  }

  /** Lights these lines, and no others. */
  light(numbers: number[]): void {
    for (const [index, line] of [...this.#listing.children].entries())
      line.classList.toggle("lit", numbers.includes(index + 1));
  }

  clearMarks(): void {
    const row = (line: string) =>
      create(
        "div",
        {},
        create("span", { className: "marks" }),
        create("code", { innerHTML: highlight(line, this.#language) }),
      );
    this.#listing.replaceChildren(...this.text.split("\n").map(row));
  }
}
