/** Every error that fftgen raises. A `code` never changes; a message gives the cause, the values and the fix. */

export type ErrorCode =
  | "DESCRIPTOR"
  | "LIMIT"
  | "UNSUPPORTED"
  | "HOOK"
  | "BINDING"
  | "DATA"
  | "STATE"
  | "DEVICE"
  | "PRECISION"
  | "FILE"
  | "FORMAT";

export abstract class FftError extends Error {
  abstract readonly code: ErrorCode;
}

/** A descriptor, or an option of a one-line function, is malformed or contradicts itself. */
export class DescriptorError extends FftError {
  override name = "DescriptorError";
  readonly code = "DESCRIPTOR";
}

/** A size is past one of fftgen's stated limits, or past the device's. */
export class LimitError extends FftError {
  override name = "LimitError";
  readonly code = "LIMIT";
}

/** The request is well formed, but this device or target cannot do it. */
export class UnsupportedError extends FftError {
  override name = "UnsupportedError";
  readonly code = "UNSUPPORTED";
}

/** A `load`, `product` or `store` hook has a mistake. */
export class HookError extends FftError {
  override name = "HookError";
  readonly code = "HOOK";
}

/** A buffer, texture or parameter does not fit the plan. */
export class BindingError extends FftError {
  override name = "BindingError";
  readonly code = "BINDING";
}

/** A host array has the wrong type or length. */
export class DataError extends FftError {
  override name = "DataError";
  readonly code = "DATA";
}

/** A call came at the wrong time: after `destroy`, or before `setKernel`. */
export class StateError extends FftError {
  override name = "StateError";
  readonly code = "STATE";
}

/** There is no adapter, or the device was lost, ran out of memory or refused the work. */
export class DeviceError extends FftError {
  override name = "DeviceError";
  readonly code = "DEVICE";
}

/** No f64 arithmetic passes its self-test on this device. */
export class PrecisionError extends FftError {
  override name = "PrecisionError";
  readonly code = "PRECISION";
}

/** A file is missing, unreadable, damaged or not ours to replace. */
export class FileError extends FftError {
  override name = "FileError";
  readonly code = "FILE";
}

/** A stored program or tuning file has a format version that this release does not know. */
export class FormatError extends FftError {
  override name = "FormatError";
  readonly code = "FORMAT";
}
