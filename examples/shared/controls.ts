import { element } from "./page.ts";

/** A slider's value, which is also shown in the element `ID-value`. */
export function sliderValue(id: string, valueAt = (position: number) => position): number {
  const value = valueAt(element(id).valueAsNumber);
  element(`${id}-value`).value = String(value);
  element(id).ariaValueText = String(value);
  return value;
}

export function onFile(use: (file: File) => unknown): void {
  const input = element("file");
  input.onchange = () => {
    const file = input.files?.[0];
    // Otherwise choosing the same file again would fire no event.
    input.value = "";
    if (file) use(file);
  };
}

/** The checkbox `paused`, which starts checked for those who prefer less motion. */
export const pauseBox = (): HTMLInputElement =>
  Object.assign(element("paused"), { checked: matchMedia("(prefers-reduced-motion)").matches });
