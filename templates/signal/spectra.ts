/** Welch's method and its relatives: the mean, over windowed segments, of a product of their spectra. */
export const SPECTRA = /* python */ `
def _segment_window(window, nperseg, samples):
    # A segment shrinks to fit a short signal. A null axis must instead be given at least one segment.
    if _is_named(window):
        length = 256 if nperseg is None else nperseg
        return get_window(window, length if _is_null(samples) else min(length, samples))
    if callable(window) or ndim(window) != 1:
        raise ValueError("window must be a name, a tuple such as ('kaiser', 8.6), or a 1-D array.")
    if nperseg is not None and nperseg != len(window):
        raise ValueError("nperseg differs from the length of window. Leave it out.")
    if not _is_null(samples) and len(window) > samples:
        raise ValueError("window is longer than the signal. Use a shorter one.")
    return asarray(window)

def _segment_spectra(x, window, hop, nfft, trend, one_sided):
    segments = sliding_window_view(x, len(window), axis=-1)[..., ::hop, :]
    if trend is not False and trend is not None:
        segments = _without_trend(segments, trend)
    return rfft(segments * window, nfft) if one_sided else fft(segments * conj(window), nfft)

def csd(x, y, fs=1.0, window="hann_periodic", nperseg=None, noverlap=None, nfft=None, detrend="constant",
        return_onesided=True, scaling="density", axis=-1, average="mean"):
    if average != "mean":
        raise ValueError("average must be 'mean'. A median is not supported.")
    if scaling not in ("density", "spectrum"):
        raise ValueError("scaling must be 'density' or 'spectrum'.")
    if nperseg is not None and nperseg < 1:
        raise ValueError("nperseg must be at least 1.")
    one_sided = return_onesided and not iscomplexobj(x)
    if one_sided and iscomplexobj(y):
        raise ValueError("y is complex and x is real. Pass return_onesided=False, or make x complex.")
    is_auto = x is y
    x, y = moveaxis(x, axis, -1), moveaxis(y, axis, -1)
    samples = (x if x.shape[-1] >= y.shape[-1] else y).shape[-1]
    window = _segment_window(window, nperseg, samples)
    nperseg = len(window)
    nfft = nperseg if nfft is None else nfft
    hop = nperseg - (nperseg // 2 if noverlap is None else noverlap)
    if nfft < nperseg:
        raise ValueError("nfft must be at least nperseg.")
    if hop < 1:
        raise ValueError("noverlap must be less than nperseg, and a segment is no longer than the signal.")

    first = _segment_spectra(_pad_last(x, 0, samples - x.shape[-1]), window, hop, nfft, detrend, one_sided)
    if is_auto:
        products = abs(first) ** 2
    else:
        second = _segment_spectra(_pad_last(y, 0, samples - y.shape[-1]), window, hop, nfft, detrend, one_sided)
        products = conj(first) * second
    scale = 1 / (fs * sum(abs(window) ** 2) if scaling == "density" else abs(sum(window)) ** 2)
    if one_sided:
        frequencies, scale = rfftfreq(nfft) * fs, _one_sided_weights(nfft) * scale
    else:
        frequencies = fftfreq(nfft) * fs
    return frequencies, moveaxis(mean(products, axis=-2) * scale, -1, axis)

def welch(x, fs=1.0, window="hann_periodic", nperseg=None, noverlap=None, nfft=None, detrend="constant",
          return_onesided=True, scaling="density", axis=-1, average="mean"):
    return csd(x, x, fs, window, nperseg, noverlap, nfft, detrend, return_onesided, scaling, axis, average)

def periodogram(x, fs=1.0, window="boxcar", nfft=None, detrend="constant", return_onesided=True,
                scaling="density", axis=-1):
    x = moveaxis(x, axis, -1)[..., :nfft]
    window = "boxcar" if window is None else window
    if not _is_named(window) and ndim(window) == 1 and len(window) != x.shape[-1]:
        raise ValueError("window must have one value for each sample that is transformed.")
    frequencies, power = welch(x, fs, window, x.shape[-1], 0, nfft, detrend, return_onesided, scaling)
    return frequencies, moveaxis(power, -1, axis)

def coherence(x, y, fs=1.0, window="hann_periodic", nperseg=None, noverlap=None, nfft=None, detrend="constant", axis=-1):
    if iscomplexobj(x) != iscomplexobj(y):
        raise ValueError("One signal is real and the other complex. Make both complex.")
    frequencies, first = welch(x, fs, window, nperseg, noverlap, nfft, detrend, axis=axis)
    second = welch(y, fs, window, nperseg, noverlap, nfft, detrend, axis=axis)[1]
    cross = abs(csd(x, y, fs, window, nperseg, noverlap, nfft, detrend, axis=axis)[1])
    # The square of a density could leave the range of f32.
    return frequencies, (cross / first) * (cross / second)
`;
