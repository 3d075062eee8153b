/** The seeded stereo data that the page plays, and that Node judges it by. Each array has one channel after the other. */
import { noise } from "../../support/noise.ts";

export const RATE = 48_000;
export const BLOCK = 128;
export const FRAME = 1024;
export const TAPS = 3 * RATE;

export const drySignal = (samples) => noise(2 * samples, 1);
export const response = () => noise(2 * TAPS, 2).map((value, index) => value * Math.exp(-(index % TAPS) / RATE));
export const binGains = () => noise(FRAME / 2 + 1, 3);
