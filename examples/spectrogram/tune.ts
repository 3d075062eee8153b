export const RATE = 48000;

interface Tone {
  start: number;
  seconds: number;
  hertz: (time: number) => number;
  level: (time: number) => number;
}

const BASS: Tone = { start: 0, seconds: 6, hertz: () => 165, level: () => 0.002 };

const NOTES = [0, 3, 7, 12, 10, 7, 5, 8, 12, 7, 3, 2].flatMap((semitones, beat) =>
  [1, 2, 3, 4, 5, 6, 7, 8].map((partial): Tone => {
    const [pitch, peak] = [330 * 2 ** (semitones / 12) * partial, 0.2 / partial ** 1.7];
    return {
      start: beat / 2,
      seconds: 0.9,
      hertz: () => pitch,
      level: (t) => peak * Math.exp(-t * (3 + 1.5 * partial)),
    };
  }),
);

const TRILL: Tone = {
  start: 0.9,
  seconds: 1.5,
  hertz: (t) => 5200 + 1500 * t + 500 * Math.sin(32 * t),
  level: () => 0.02,
};

const CHIRPS = [3.2, 3.8, 4.4, 5].map(
  (start): Tone => ({ start, seconds: 0.45, hertz: (t) => 9500 - 22000 * t + 28000 * t * t, level: () => 0.03 }),
);

/** Plucked notes over a steady bass, and a bird. It loops without a seam. */
export const TUNE = new Float32Array(BASS.seconds * RATE);

for (const { start, seconds, hertz, level } of [BASS, ...NOTES, TRILL, ...CHIRPS]) {
  let phase = 0;
  for (let index = 0; index < seconds * RATE; index++) {
    const time = index / RATE;
    phase += (2 * Math.PI * hertz(time)) / RATE;
    const fade = Math.min(1, time / 0.02, (seconds - time) / 0.06);
    TUNE[(Math.round(start * RATE) + index) % TUNE.length] += fade * level(time) * Math.sin(phase);
  }
}
