/**
 * The functions of `scipy.signal` that pipelines can call, written in the pipeline language. They take SciPy's arguments
 * and give its results. Each moves its axis to the end, which costs nothing. A name that starts with _ is private.
 */
import { CHIRP_Z } from "./chirp-z.ts";
import { DETREND } from "./detrend.ts";
import { RESAMPLING } from "./resampling.ts";
import { SPECTRA } from "./spectra.ts";

const SHARED = /* python */ `
def _is_named(window):
    return isinstance(window, (str, tuple))

def _pad_last(x, before, after):
    return pad(x, ((0, 0),) * (x.ndim - 1) + ((before, after),))

def _one_sided_weights(n):
    # Each bin of an rfft also stands for its mirror image, unless it is its own.
    k = arange(n // 2 + 1)
    return where((k == 0) | (2 * k == n), 1.0, 2.0)
`;

export const SIGNAL_LIBRARY = [SHARED, DETREND, RESAMPLING, SPECTRA, CHIRP_Z].join("");
