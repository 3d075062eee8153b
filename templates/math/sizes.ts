/** The part of `functions.ts` that the magnitude of a real needs. */

export const SIZES = /* wgsl */ `
fn fft_size(x: Real) -> u32 { return fft_key(x) & 0x7fffffffu; }
fn fft_abs(x: Real) -> Real { return fft_with_sign(x, 0u); }
`;
