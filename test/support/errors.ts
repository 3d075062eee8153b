import { expect } from "vitest";
import type { ErrorCode } from "../../runtime/errors.ts";

/** Matches one of fftgen's errors by its code and its message. */
export const error = (code: ErrorCode, message: RegExp) =>
  expect.objectContaining({ code, message: expect.stringMatching(message) });
