/** Why a source cannot be compiled. `lowerSource` turns it into an error that shows the place. */

/** Both count from 1, in the text as the user wrote it. */
export interface Place {
  line: number;
  column: number;
}

export class Refusal extends Error {
  isLimit = false;
  /** Absent where it is the place being run. */
  at?: Place;
  /** The inputs with no axes whose values would have to be known. */
  lateInputs: string[] = [];
}

/** `message` gives the cause, and then what to write instead. */
export function refuse(message: string, at?: Place): never {
  throw Object.assign(new Refusal(message), { at });
}

export function refuseLimit(message: string, at?: Place): never {
  throw Object.assign(new Refusal(message), { at, isLimit: true });
}

export function refuseLate(message: string, lateInputs: string[]): never {
  throw Object.assign(new Refusal(message), { lateInputs });
}
