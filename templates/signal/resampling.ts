/** `hilbert` and `resample`: a transform, a weight on each bin, and an inverse transform of another length. */
export const RESAMPLING = /* python */ `
def hilbert(x, N=None, axis=-1):
    if iscomplexobj(x):
        raise ValueError("x must be real. Pass x.real.")
    x = moveaxis(x, axis, -1)
    if N is None:
        N = x.shape[-1]
    # The real part is the signal itself. The inverse ignores the first and last bins, which this makes imaginary.
    quadrature = irfft(-1j * rfft(x, N), N)
    signal = x[..., :N] if N <= x.shape[-1] else pad(x, [(0, 0)] * (x.ndim - 1) + [(0, N - x.shape[-1])])
    return moveaxis(signal + 1j * quadrature, -1, axis)

def _resample_reals(x, num, weights):
    n = x.shape[-1]
    kept = min(n, num)
    bins = kept // 2 + 1
    spectrum = rfft(x, norm="forward")[..., :bins]
    factors = 1
    if weights is not None:
        # A real result has the mean of the weights of each frequency and of its negative.
        factors = (weights + roll(flip(weights), 1))[:bins] / 2
    if kept % 2 == 0 and num != n:
        # The shorter length has one Nyquist bin where the longer has a pair.
        factors = factors * where(arange(bins) == kept // 2, 2.0 if num < n else 0.5, 1.0)
    return irfft(spectrum * factors, num, norm="forward")

def _resize_spectrum(spectrum, num):
    n = spectrum.shape[-1]
    half = min(n, num) // 2
    if num == n:
        return spectrum
    if half == 0:
        return _pad_last(spectrum[..., :1], 0, num - 1)
    if num > n and n % 2 == 0:
        # The Nyquist bin is shared out between the two ends. In a shorter spectrum, the ends overlap and add up.
        spectrum = spectrum * where(arange(n) == half, 0.5, 1.0)
    return _pad_last(spectrum[..., : half + 1], 0, num - half - 1) + _pad_last(spectrum[..., n - half :], num - half, 0)

def resample(x, num, t=None, axis=0, window=None, domain="time"):
    if domain not in ("time", "freq"):
        raise ValueError("domain must be 'time' or 'freq'.")
    if callable(window):
        raise ValueError("window cannot be a function. Pass its values at fftfreq(n).")
    if num < 1:
        raise ValueError("num must be at least 1.")
    x = moveaxis(x, axis, -1)
    n = x.shape[-1]
    weights = window
    if window is not None and (_is_named(window) or ndim(window) == 0):
        weights = fftshift(get_window(window, n))
    if weights is not None and (weights.ndim != 1 or len(weights) != n):
        raise ValueError("window must have one value for each sample along the axis.")
    if domain == "time" and not iscomplexobj(x):
        y = _resample_reals(x, num, weights)
    else:
        spectrum = fft(x, norm="forward") if domain == "time" else x / n
        y = ifft(_resize_spectrum(spectrum if weights is None else spectrum * weights, num), norm="forward")
    y = moveaxis(y, -1, axis)
    if t is None:
        return y
    return y, t[0] + (t[1] - t[0]) * (n / num) * arange(num)
`;
