/** How a host zeroes a workgroup's memory: with all its invocations, or from one. */
import { zeroesSerially } from "../../runtime/extensions/zeroing.ts";
import { clip } from "./options.ts";
import { refuse } from "./refuse.ts";

export type Zeroing = "parallel" | "serial";

/** With `either`, a program has plans for both kinds of host. */
export const ZEROING_CHOICES = ["parallel", "serial", "either"] as const;

export type ZeroingChoice = (typeof ZEROING_CHOICES)[number];

export const hostZeroing = (): Zeroing => (zeroesSerially() ? "serial" : "parallel");

export function checkZeroing(given: unknown): ZeroingChoice {
  if (ZEROING_CHOICES.includes(given as ZeroingChoice)) return given as ZeroingChoice;
  return refuse("zeroing", `is "${clip(String(given))}", but must be one of ${ZEROING_CHOICES.join(", ")}.`);
}

/** For a plan that is made where it runs. */
export const zeroingHere = (given: unknown = "either"): Zeroing =>
  checkZeroing(given) === "either" ? hostZeroing() : (given as Zeroing);
