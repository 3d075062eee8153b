/** The vorticity equation on a periodic square of side 2π, with its nonlinear term in Basdevant's form. */
import { plan } from "fftgen";
import type { Device } from "../shared/device.ts";

const number = { shape: [] } as const;

export const planSolver = (device: Device) =>
  plan(device, {
    op: "pipeline",
    inputs: {
      w: { shape: [256, 129], complex: true, state: true },
      nu: number,
      x: number,
      y: number,
      fx: number,
      fy: number,
    },
    source: `
      ky, kx = fftfreq(256, 1 / 256)[:, None], rfftfreq(256, 1 / 256)
      k2 = kx**2 + ky**2
      stream = (k2 < 85**2) / maximum(k2, 1)

      def velocity(w):
          return irfft2(1j * ky * stream * w), irfft2(-1j * kx * stream * w)

      def advection(w):
          u, v = velocity(w)
          return (kx**2 - ky**2) * rfft2(u * v) + kx * ky * rfft2(v * v - u * u)

      # The midpoint rule, with the longest step that is stable
      dt = 1.8 / 85 / maximum(hypot(*velocity(w)).max(), 1)
      new = w
      for _ in range(3):
          new = w + dt * advection((w + new) / 2)

      # The curl of a push (fx, fy) at (x, y), then viscosity and dealiasing
      push = 1j * (kx * fy - ky * fx) * exp(-k2 / 150 - 1j * (kx * x + ky * y))
      w = (new + 6000 * push) * exp(-nu * dt * k2) * (k2 < 85**2)
      shade = 127.5 + 127.5 * tanh(irfft2(w) / 6)`,
    outputs: { shade: { type: "u8" } },
  });
