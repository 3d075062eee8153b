/** The functions of `scipy.signal` that pipelines can call, written in the pipeline language. */

export const SIGNAL_LIBRARY = /* python */ `
def hilbert(x, N=None, axis=-1):
    x = asarray(x)
    if iscomplexobj(x):
        raise ValueError("x must be real. Take x.real.")
    spectrum = fft(x, N, axis)
    n = spectrum.shape[axis]
    k = arange(n)
    gain = where((k == 0) | (2 * k == n), 1.0, where(2 * k < n, 2.0, 0.0))
    shape = [1] * x.ndim
    shape[axis] = n
    return ifft(spectrum * gain.reshape(shape), axis=axis)
`;
