/** The chirp z-transform, by Bluestein's identity: j k = (j ** 2 + k ** 2 - (k - j) ** 2) / 2. */
export const CHIRP_Z = /* python */ `
def _chirp(log_w, k, period):
    squares = k * k if period is None else k * k % (2 * period)
    return exp(log_w * (squares / 2))

def _chirp_z(x, m, log_w, log_a, period=None):
    # Along the last axis. If w ** period is known to be 1, the phases are reduced exactly.
    n = x.shape[-1]
    length = next_fast_len(n + m - 1)
    j, lag = arange(n), arange(length)
    # The negative lags wrap around to the end, so that the result lies at the start.
    is_used = (lag < m) | (lag > length - n)
    kernel = where(is_used, _chirp(-log_w, where(lag < m, lag, length - lag), period), 0)
    spectrum = fft(x * (exp(-log_a * j) * _chirp(log_w, j, period)), length)
    return ifft(spectrum * fft(kernel))[..., :m] * _chirp(log_w, arange(m), period)

def _output_points(m, n):
    if m is not None and m < 1:
        raise ValueError("m must be at least 1.")
    return n if m is None else m

def czt(x, m=None, w=None, a=1 + 0j, *, axis=-1):
    x = moveaxis(x, axis, -1)
    n = x.shape[-1]
    m = _output_points(m, n)
    log_a = log(a + 0j)
    if w is not None:
        y = _chirp_z(x, m, log(w + 0j), log_a)
    elif m < n:
        y = _chirp_z(x, m, -2j * pi / m, log_a, m)
    else:
        y = fft(x * exp(-log_a * arange(n)), m)
    return moveaxis(y, -1, axis)

def zoom_fft(x, fn, m=None, *, fs=2, endpoint=False, axis=-1):
    x = moveaxis(x, axis, -1)
    m = _output_points(m, x.shape[-1])
    if ndim(fn) == 0:
        low, high = 0, fn
    elif ndim(fn) == 1 and len(fn) == 2:
        low, high = fn[0], fn[1]
    else:
        raise ValueError("fn must be the highest frequency, or a pair of the lowest and the highest.")
    if endpoint and m == 1:
        raise ValueError("With endpoint=True, m must be at least 2.")
    spacing = (high - low) / (m - 1 if endpoint else m)
    return moveaxis(_chirp_z(x, m, -2j * pi * spacing / fs, 2j * pi * low / fs), -1, axis)
`;
