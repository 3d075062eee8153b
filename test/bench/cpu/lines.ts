/** Batches and 2-D transforms for a peer that has only a 1-D call. */
import { type Floats, floats, outputOf, spectrumShape, type Task } from "./cases.ts";

/** One library's way to do a task, with its plans and buffers made beforehand. */
export interface Contender {
  /** From one typed array to another. */
  run(): unknown;
  /** The last result, interleaved. Not timed. */
  result(): Floats;
  destroy?(): void;
}

/** A transform of one line, or of one image, with an interleaved result. */
export interface Line {
  run(input: Floats, output: Floats): void;
  destroy?(): void;
}

/** Columns are gathered this many at a time, so that each cache line is read once. */
const COLUMNS = 8;

export function rowsOf(data: Floats, count: number): Floats[] {
  const length = data.length / count;
  return Array.from({ length: count }, (_, row) => data.subarray(row * length, (row + 1) * length));
}

export function eachRow(line: Line, count: number, input: Floats, output: Floats): Contender {
  const [sources, targets] = [rowsOf(input, count), rowsOf(output, count)];
  return {
    run() {
      for (let row = 0; row < count; row++) line.run(sources[row], targets[row]);
    },
    result: () => output,
    destroy: line.destroy,
  };
}

/** Copies `count` columns of complex values between two arrays, which step by `row` and `column` numbers. */
function copyColumns(height: number, count: number, from: Strided, to: Strided): void {
  const [source, target] = [from.data, to.data];
  for (let row = 0; row < height; row++) {
    let [read, write] = [from.start + row * from.row, to.start + row * to.row];
    for (let column = 0; column < count; column++, read += from.column, write += to.column) {
      target[write] = source[read];
      target[write + 1] = source[read + 1];
    }
  }
}

type Strided = { data: Floats; start: number; row: number; column: number };

function columnsInPlace(line: Line, task: Task, data: Floats): () => void {
  const [batch, height, width] = spectrumShape(task);
  const [gathered, transformed] = [0, 1].map(() => ({
    data: floats(task.double, 2 * height * COLUMNS),
    start: 0,
    row: 2,
    column: 2 * height,
  }));
  const [sources, targets] = [rowsOf(gathered.data, COLUMNS), rowsOf(transformed.data, COLUMNS)];
  return () => {
    for (let image = 0; image < batch; image++) {
      for (let first = 0; first < width; first += COLUMNS) {
        const count = Math.min(COLUMNS, width - first);
        const place = { data, start: 2 * (image * height * width + first), row: 2 * width, column: 2 };
        copyColumns(height, count, place, gathered);
        for (let column = 0; column < count; column++) line.run(sources[column], targets[column]);
        copyColumns(height, count, transformed, place);
      }
    }
  };
}

export function overLines(task: Task, input: Floats, lineOf: (length: number, real: boolean) => Line): Contender {
  const { batch, sizes, real } = task;
  const output = outputOf(task);
  if (sizes.length === 1) return eachRow(lineOf(sizes[0], real), batch, input, output);
  const rows = eachRow(lineOf(sizes[1], real), batch * sizes[0], input, output);
  const column = lineOf(sizes[0], false);
  const columns = columnsInPlace(column, task, output);
  return {
    run() {
      rows.run();
      columns();
    },
    result: () => output,
    destroy() {
      for (const each of [rows, column]) each.destroy?.();
    },
  };
}
