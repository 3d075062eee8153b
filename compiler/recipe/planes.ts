/** The order in which a CPU keeps a tile between two stages. */
import { butterfliesIn, type Stage } from "./steps.ts";

/** Whether a stage takes neighbouring positions into one invocation, whose vectors can then be transposed to fit the other side. */
const holdsNeighbours = (stage: Stage, transposed: boolean): boolean =>
  butterfliesIn(stage).some((butterfly) => butterfly.span === 1 && butterfly.transposed === transposed);

/** The dimensions, fastest first. */
export const planeOrder = (writer: Stage, reader: Stage): string[] =>
  (holdsNeighbours(reader, true) && !holdsNeighbours(writer, false) ? writer : reader).lanes;
