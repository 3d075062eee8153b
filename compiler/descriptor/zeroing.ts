/** How a host zeroes a workgroup's memory: with all its invocations, or from one. */
import { zeroesSerially } from "../../runtime/extensions/zeroing.ts";
import { checkChoice } from "./options.ts";

export type Zeroing = "parallel" | "serial";

/** With `either`, a program has plans for both kinds of host. */
export const ZEROING_CHOICES = ["parallel", "serial", "either"] as const;

export type ZeroingChoice = (typeof ZEROING_CHOICES)[number];

export const hostZeroing = (): Zeroing => (zeroesSerially() ? "serial" : "parallel");

export const checkZeroing = (given: unknown): ZeroingChoice => checkChoice("zeroing", ZEROING_CHOICES, given);

/** For a plan that is made where it runs. */
export const zeroingHere = (given: unknown = "either"): Zeroing =>
  checkZeroing(given) === "either" ? hostZeroing() : (given as Zeroing);
