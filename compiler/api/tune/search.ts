/** Which passes to time next, and which have won so far. A pass's time does not depend on how the others run. */
import type { CandidatePlan, Planner } from "../../plan/planner.ts";
import type { TiledPass } from "../../plan/tiles/space.ts";
import { tilingOf } from "../../plan/tiles/tiling.ts";

const CANDIDATE_PLANS = 6;
const TILES = 200;
/** Tiles that the model thinks this much slower than its favourite are not worth a compile. */
const HOPELESS_TILE = 1.6;
/** Plans that measure this much slower than the best get no more attention. */
const HOPELESS_PLAN = 1.25;
/** What each earlier tile with the same stages adds to an estimate, so that other radices get their turn. */
const SAMENESS = 0.06;

/** The contest for one pass of a candidate plan. */
export interface Contest {
  candidate: CandidatePlan;
  place: number;
  /** How often a run plays this pass: more than once in a loop. */
  plays: number;
  /** The model's favourite for each pass of the candidate. */
  favourites: TiledPass[];
  /** Most promising first. */
  waiting: TiledPass[];
  leader?: { tiled: TiledPass; microseconds: number };
}

/** The distinct and hopeful ones, in the order to time them. */
function shortlist(alternatives: TiledPass[]): TiledPass[] {
  const tilings = alternatives.map(({ pass }) => tilingOf(pass));
  const keys = tilings.map((tiling) => JSON.stringify(tiling));
  const seen = new Map<string, number>();
  const scored = alternatives.flatMap((tiled, place) => {
    if (keys.indexOf(keys[place]) < place || tiled.microseconds > HOPELESS_TILE * alternatives[0].microseconds)
      return [];
    const stages = JSON.stringify(tilings[place].stages);
    const earlier = seen.get(stages) ?? 0;
    seen.set(stages, earlier + 1);
    return [{ tiled, score: tiled.microseconds * (1 + SAMENESS * earlier) }];
  });
  return scored.sort((a, b) => a.score - b.score).map(({ tiled }) => tiled);
}

const timeOf = (contests: Contest[]): number =>
  contests.reduce((total, { leader, plays }) => total + plays * (leader?.microseconds ?? Number.POSITIVE_INFINITY), 0);

export class Search {
  /** For each candidate, a contest for each of its passes. */
  readonly #plans: Contest[][];

  constructor(planner: Planner) {
    const candidatePlans = new Set([planner.rank()[0], ...planner.rank(2)].map(({ candidate }) => candidate));
    this.#plans = [...candidatePlans].slice(0, CANDIDATE_PLANS).map((candidate) => {
      const lists = planner.alternatives(candidate, TILES).map(shortlist);
      const favourites = lists.map(([first]) => first);
      const { sequence } = planner.untiled(candidate);
      const playsOf = (place: number): number => sequence.filter((each) => each === place).length;
      return lists.map((waiting, place) => ({ candidate, place, plays: playsOf(place), favourites, waiting }));
    });
  }

  /** Fastest first. Plans that are yet to be timed come last, in the model's order. */
  #standing(): Contest[][] {
    const least = Math.min(...this.#plans.map(timeOf));
    const isOpen = (contests: Contest[]): boolean =>
      contests.some(({ leader, waiting }) => !leader && waiting.length > 0);
    return this.#plans
      .filter((contests) => isOpen(contests) || timeOf(contests) <= HOPELESS_PLAN * least)
      .sort((a, b) => timeOf(a) - timeOf(b) || 0);
  }

  /** Up to `count` passes to time: first one for each contest without a leader, then more for the better plans. */
  next(count: number): { contest: Contest; tiled: TiledPass }[] {
    const queue = this.#standing().flatMap((contests, rank) =>
      contests.flatMap((contest) =>
        contest.waiting.map((_, turn) => ({ contest, due: contest.leader || turn > 0 ? (turn + 1) * (rank + 1) : 0 })),
      ),
    );
    return queue
      .sort((a, b) => a.due - b.due)
      .slice(0, count)
      .map(({ contest }) => ({ contest, tiled: contest.waiting.shift() as TiledPass }));
  }

  /** The leading passes of the fastest plans. */
  leaders(count: number): { candidate: CandidatePlan; passes: TiledPass[] }[] {
    return this.#standing()
      .filter((contests) => Number.isFinite(timeOf(contests)))
      .slice(0, count)
      .map((contests) => ({
        candidate: contests[0].candidate,
        passes: contests.map(({ leader }) => leader?.tiled as TiledPass),
      }));
  }
}
