/** What moves the fluid: a pointer, or a splash. */

/** A place on the square, from 0 to 2π, and the velocity to add there. */
export interface Push {
  x: number;
  y: number;
  fx: number;
  fy: number;
}

export const NO_PUSH: Push = { x: 0, y: 0, fx: 0, fy: 0 };

const TURN = 2 * Math.PI;
const JETS = 8;
const JET_SPEED = 2;
const DRAG_STRENGTH = 2;
const STRONGEST_DRAG = 0.8;

/** Jets from a ring, aimed a little past its middle. */
export function splash(): Push[] {
  const first = Math.random();
  return Array.from({ length: JETS }, (_, jet) => {
    const angle = TURN * (first + jet / JETS);
    const [radius, aim] = [1.2 + 1.2 * Math.random(), angle + 0.6 * Math.random()];
    const [x, y] = [Math.PI + radius * Math.cos(angle), Math.PI + radius * Math.sin(angle)];
    return { x, y, fx: -JET_SPEED * Math.cos(aim), fy: -JET_SPEED * Math.sin(aim) };
  });
}

/** Reports each move of a pressed mouse, or of any finger. */
export function onDrag(canvas: HTMLCanvasElement, use: (push: Push) => void): void {
  const held = new Map<number, { x: number; y: number }>();
  const placeOf = ({ offsetX, offsetY }: PointerEvent) => ({
    x: (TURN * offsetX) / canvas.clientWidth,
    y: (TURN * offsetY) / canvas.clientHeight,
  });
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    held.set(event.pointerId, placeOf(event));
  };
  canvas.onlostpointercapture = ({ pointerId }) => held.delete(pointerId);
  canvas.onpointermove = (event) => {
    const before = held.get(event.pointerId);
    if (!before) return;
    const { x, y } = placeOf(event);
    held.set(event.pointerId, { x, y });
    const [dx, dy] = [x - before.x, y - before.y];
    const gain = Math.min(DRAG_STRENGTH, STRONGEST_DRAG / Math.hypot(dx, dy));
    use({ x, y, fx: gain * dx, fy: gain * dy });
  };
}
