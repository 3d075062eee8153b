import { FftError } from "../../../runtime/errors.ts";

/** Runs `work`, and puts `place` in front of the message of any error of ours. */
export async function within<T>(place: string | undefined, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (place && error instanceof FftError) error.message = `${place}: ${error.message}`;
    throw error;
  }
}
