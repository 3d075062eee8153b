/** What every page needs: its elements, a place for errors, and a sign that it is working. */

export const element = <Kind = HTMLInputElement>(id: string): Kind => document.getElementById(id) as Kind;

/** A new element. Strings among its children stay text. */
export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const created = Object.assign(document.createElement(tag), properties);
  created.append(...children);
  return created;
}

export function showProblem(problem: unknown): void {
  element("problem").textContent = problem instanceof Error ? problem.message : String(problem);
}

export const clearProblem = (): void => showProblem("");

addEventListener("error", (event) => showProblem(event.error ?? event.message));
addEventListener("unhandledrejection", (event) => showProblem(event.reason));

let tasks = 0;

/** Marks the page as busy until the work ends, and shows its error if it fails. */
export async function whileBusy(work: () => unknown): Promise<void> {
  tasks++;
  document.body.ariaBusy = "true";
  try {
    await work();
  } catch (error) {
    showProblem(error);
  } finally {
    tasks--;
    document.body.ariaBusy = String(tasks > 0);
  }
}

/** Sets a page up. Its `<fieldset disabled>` controls come alive only if that succeeds. */
export const start = (setUp: () => unknown): Promise<void> =>
  whileBusy(async () => {
    await setUp();
    for (const controls of document.querySelectorAll("fieldset")) controls.disabled = false;
  });

/** Never runs the work twice at once. However many calls arrive during a run, one more run answers them all. */
export function oneAtATime(work: () => unknown): () => Promise<void> {
  let last = Promise.resolve();
  let isWaiting = false;
  return () => {
    if (isWaiting) return last;
    isWaiting = true;
    const before = last;
    last = whileBusy(async () => {
      await before;
      isWaiting = false;
      await work();
    });
    return last;
  };
}

/** Calls `frame` with the seconds since the last one. Each frame waits for the one before, so no work piles up. */
export async function animate(frame: (seconds: number) => unknown): Promise<never> {
  for (let before = await new Promise(requestAnimationFrame); ; ) {
    const now = await new Promise(requestAnimationFrame);
    await frame((now - before) / 1000);
    before = now;
  }
}
