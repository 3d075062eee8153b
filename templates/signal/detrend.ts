export const DETREND = /* python */ `
def _without_trend(x, kind):
    # Along the last axis.
    if kind not in ("linear", "l", "constant", "c"):
        raise ValueError("The trend must be 'linear' or 'constant'. To remove another, subtract it first.")
    centred = x - mean(x, axis=-1, keepdims=True)
    if kind in ("constant", "c"):
        return centred
    # This ramp has unit length and is orthogonal to a constant, so neither sum waits for the other.
    # The maximum only spares a single sample, whose ramp is 0, from a division by 0.
    n = float(x.shape[-1])
    ramp = (arange(x.shape[-1]) - (n - 1) / 2) / sqrt(maximum(n * (n * n - 1) / 12, 0.5))
    return centred - sum(x * ramp, axis=-1, keepdims=True) * ramp

def detrend(data, axis=-1, type="linear", bp=0, overwrite_data=False):
    if ndim(bp) != 0 or bp != 0:
        raise ValueError("Breakpoints are not supported. Detrend each piece, and concatenate the results.")
    return moveaxis(_without_trend(moveaxis(data, axis, -1), type), -1, axis)
`;
