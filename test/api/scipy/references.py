"""What each of fftgen's functions should give, under fftgen's names. SciPy's own function wherever it has one."""
import numpy as np
import scipy.signal
from scipy.fft import *
from scipy.signal import detrend, hilbert

convolve = scipy.signal.fftconvolve
prevFastLength = prev_fast_len


def correlate(x, kernel, mode="full", axes=None):
    if axes is None:
        # The direct method shares nothing with a convolution.
        return scipy.signal.correlate(x, kernel, mode, method="direct")
    return convolve(x, np.flip(kernel, axes).conj(), mode, axes)


def from_json(value):
    """JSON has a list for a window with its parameter, and an object for a complex number."""
    if isinstance(value, dict):
        return complex(value["re"], value["im"])
    if isinstance(value, list):
        return tuple(value) if isinstance(value[0], str) else np.array(value)
    return value


def taking_json(function):
    return lambda *args, **options: function(*map(from_json, args), **{k: from_json(v) for k, v in options.items()})


for name in ["get_window", "welch", "csd", "coherence", "periodogram", "czt", "zoom_fft"]:
    globals()[name] = taking_json(getattr(scipy.signal, name))


def resample(x, num, **options):
    """SciPy's window widens a complex64 spectrum, though not that of float32 samples. fftgen keeps single precision."""
    result = taking_json(scipy.signal.resample)(x, num, **options)
    return result.astype(x.dtype) if x.dtype == np.complex64 else result


def weights(window, frame):
    if isinstance(from_json(window), (str, tuple)):
        return get_window(window, frame)
    lead = (frame - len(window)) // 2
    return np.pad(window, (lead, frame - len(window) - lead))


def stft(x, frame, hop=None, window="hann", center=True, norm=None, axis=-1, frames=None, value="complex",
         filterbank=None, fftLength=None, pad="reflect"):
    """The definition of torch.stft."""
    axis = np.lib.array_utils.normalize_axis_index(axis, x.ndim)
    signal = np.moveaxis(x, axis, -1)
    if center:
        signal = np.pad(signal, [(0, 0)] * (x.ndim - 1) + [(frame // 2, frame // 2)], pad)
    windows = np.lib.stride_tricks.sliding_window_view(signal, frame, -1)
    pieces = windows[..., :: frame // 4 if hop is None else hop, :] * weights(window, frame)
    padded = np.pad(pieces, [(0, 0)] * x.ndim + [(0, (fftLength or frame) - frame)])
    spectra = (fft if np.iscomplexobj(x) else rfft)(padded, norm=norm)
    spectra = spectra[..., :frames, :]
    values = {"complex": spectra, "magnitude": abs(spectra), "phase": np.angle(spectra)}.get(value, abs(spectra) ** 2)
    if filterbank is not None:
        values = values @ np.transpose(filterbank)
    if value == "db":
        values = 10 * np.log10(np.maximum(values, 1e-30))
    single = np.complex64 if value == "complex" else np.float32
    return np.moveaxis(values.astype(single) if x.real.dtype == np.float32 else values, [-2, -1], [axis, axis + 1])


def istft(x, frame=None, hop=None, window="hann", center=True, norm=None, axis=-1, length=None):
    """The definition of torch.istft."""
    axis = np.lib.array_utils.normalize_axis_index(axis, x.ndim - 1)
    spectra = np.moveaxis(x, [axis, axis + 1], [-2, -1]).astype(complex)
    frame = 2 * spectra.shape[-1] - 2 if frame is None else frame
    hop = frame // 4 if hop is None else hop
    window = weights(window, frame)
    pieces = irfft(spectra, frame, norm=norm) * window
    covered = frame + hop * (spectra.shape[-2] - 1)
    sums, coverage = np.zeros(spectra.shape[:-2] + (covered,)), np.zeros(covered)
    for index in range(spectra.shape[-2]):
        sums[..., index * hop : index * hop + frame] += pieces[..., index, :]
        coverage[index * hop : index * hop + frame] += window**2
    start = frame // 2 if center else 0
    signal = (sums / coverage)[..., start : covered - start if length is None else start + length]
    return np.moveaxis(signal, -1, axis).astype(x.real.dtype)


def expandSpectrum(half, n=None, axes=None):
    """Right for a half spectrum that comes from real data."""
    axes = list(range(half.ndim)) if axes is None else np.atleast_1d(axes).tolist()
    lengths = [half.shape[axis] for axis in axes]
    lengths[-1] = 2 * lengths[-1] - 2 if n is None else n
    return fftn(irfftn(half, lengths, axes), axes=axes)


def melFilterbank(sampleRate, frame, bands, low=None, high=None, scale="slaney", normalize=None):
    """The definition of librosa.filters.mel, or of Kaldi's MelBanks."""
    is_kaldi = scale == "kaldi"
    low = (20 if is_kaldi else 0) if low is None else low
    normalize = not is_kaldi if normalize is None else normalize
    ends = np.array([low, sampleRate / 2 if high is None else high], float)
    if scale != "slaney":
        edges = np.geomspace(*(ends + 700), bands + 2) - 700
    else:
        mels = np.linspace(*np.where(ends < 1000, 0.015 * ends, 15 + 27 * np.log(ends / 1000) / np.log(6.4)), bands + 2)
        edges = np.where(mels < 15, mels / 0.015, 1000 * 6.4 ** ((mels - 15) / 27))
    bins = rfftfreq(frame, 1 / sampleRate)
    warp = (lambda hz: 1127 * np.log1p(hz / 700)) if is_kaldi else (lambda hz: hz)
    triangles = np.array([np.interp(warp(bins), warp(edges[band : band + 3]), [0, 1, 0]) for band in range(bands)])
    return triangles * (2 / (edges[2:] - edges[:-2]))[:, None] if normalize else triangles
