/** The vorticity equation on a periodic square of side 2π, with its nonlinear term in Basdevant's form. */
import { plan } from "fftgen";
import type { Device } from "../shared/device.ts";

const NUMBER = { shape: [] } as const;

export const planSolver = (device: Device) =>
  plan(device, {
    op: "pipeline",
    inputs: {
      w: { shape: [256, 129], complex: true, state: true },
      nu: NUMBER,
      x: NUMBER,
      y: NUMBER,
      fx: NUMBER,
      fy: NUMBER,
    },
    source: `
      ky, kx = fftfreq(256, 1 / 256)[:, None], rfftfreq(256, 1 / 256)
      k2 = kx**2 + ky**2
      dealias = exp(-(k2 / 80**2) ** 12)
      stream = 1j * dealias / maximum(k2, 1)

      def velocity(w):
          return irfft2(ky * stream * w), irfft2(-kx * stream * w)

      def advection(w):
          u, v = velocity(w)
          return (kx**2 - ky**2) * rfft2(u * v) + kx * ky * rfft2(v*v - u*u)

      # The midpoint rule, with the longest step that is stable
      dt = 0.024 / maximum(hypot(*velocity(w)).max(), 1)
      new = w
      for _ in range(3):
          new = w + dt * advection((w + new) / 2)

      # The curl of a push (fx, fy) at (x, y), then the viscosity
      blob = 600 * exp(-k2 / 70 - 1j * (kx * x + ky * y))
      w = (new + 1j * (kx * fy - ky * fx) * blob) * exp(-nu * dt * k2) * dealias
      shade = 128 + 128 * tanh(8 * dt * irfft2(w))`,
    outputs: { shade: { type: "u8" } },
  });
