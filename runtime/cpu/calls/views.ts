/** Arrays in a plan's own memory, which its kernels read and write where they lie. */
import { arrayTypeOf, jobOf, type PortValues, rangeOf } from "../../binding/job.ts";
import { remember } from "../../cache.ts";
import { checkFreeSizes, checkNames } from "../../checks.ts";
import { hostLayoutOf } from "../../host/strided.ts";
import type { FreeSizes } from "../../plan.ts";
import { checkWholeHops } from "../../plans/stream.ts";
import type { Resource } from "../../program.ts";
import { type Block, PADDING, padded } from "../memory/arena.ts";
import { bindChunks, playChunk } from "../memory/chunks.ts";
import type { CpuContext } from "../memory/context.ts";
import { type Numbers, playTransfer, prepareHostArrays, type Transfer } from "../memory/copies.ts";
import { callLayoutOf } from "../memory/layout.ts";

export interface LentArrays {
  free: FreeSizes;
  values: PortValues;
  run(): void;
}

const LENT_SIZES = 8;

function lendAfresh(context: CpuContext, free: FreeSizes, assertReady: () => void): LentArrays {
  const { program, variant } = context;
  const job = jobOf(context, free);
  const offsets = new Map<Resource, number>();
  let bytes = PADDING;
  for (const { resource } of job.operands) {
    if (offsets.has(resource)) continue;
    offsets.set(resource, bytes);
    bytes += padded(rangeOf(job, resource)[1]);
  }
  const { arena, start } = context.lend(bytes, callLayoutOf(variant, job, offsets).bytes);
  const addresses = [...offsets].map(([each, offset]) => [each, start + offset + rangeOf(job, each)[0]] as const);
  const chunks = bindChunks(context, callLayoutOf(variant, job, new Map(addresses)));
  const values: PortValues = {};
  for (const operand of job.operands) {
    const Kind = arrayTypeOf(program.precision, operand.port);
    const length = hostLayoutOf(program, job, operand).needed / Kind.BYTES_PER_ELEMENT;
    const { id, plane, resource } = operand;
    const array = new Kind(arena.buffer, start + (offsets.get(resource) as number), length);
    values[id] = plane ? { ...(values[id] as object), [plane]: array } : array;
  }
  const { home } = context;
  let copying: { transfer: Transfer; arrays: Numbers[]; home: Block } | undefined;
  const run = (): void => {
    assertReady();
    if (context.home === home) {
      for (let place = 0; place < chunks.length; place++) playChunk(chunks[place]);
      return;
    }
    // The plan has moved since, so the arrays are copied like any others.
    if (copying?.home !== context.home) {
      copying = { ...prepareHostArrays(context, job, values), home: context.home };
    }
    playTransfer(copying.transfer, copying.arrays.slice());
  };
  return { free, values, run };
}

/** A plan's `views` call. `present` gives the arrays their names. */
export function viewsCall<Result>(
  context: CpuContext,
  assertReady: () => void,
  present: (lent: LentArrays) => Result,
): (sizes?: FreeSizes) => Result {
  const { program } = context;
  const lent = new Map<string, Result>();
  context.onDestroy.push(() => lent.clear());
  return (sizes = {}) => {
    context.assertAlive();
    checkNames("views", sizes, Object.keys(program.parameters));
    checkWholeHops(program, sizes);
    const free = checkFreeSizes(program, sizes);
    return remember(lent, LENT_SIZES, `${Object.values(free)}`, () => present(lendAfresh(context, free, assertReady)));
  };
}
