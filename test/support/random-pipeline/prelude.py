"""Defines the names that a pipeline has without imports, so that NumPy and SciPy can run the same text."""
import builtins
import math

import numpy as np
import scipy.fft
import scipy.signal
from numpy.lib.stride_tricks import sliding_window_view


def framing(frame, hop, window, center):
    named = isinstance(window, (str, tuple))
    weights = scipy.signal.get_window(window, frame) if named else np.asarray(window, float)
    lead = (frame - len(weights)) // 2
    return hop or frame // 4 or 1, np.pad(weights, (lead, frame - len(weights) - lead)), frame // 2 if center else 0


def single(value):
    """A descriptor writes `s` and `axes` as lists, so a list of one item stands for that item."""
    return None if value is None else np.asarray(value).item()


def stft(x, *, frame, hop=None, window="hann", center=True, pad="reflect", fftLength=None, complex=None, frames=None, norm=None, axis=-1, axes=None):
    hop, weights, margin = framing(frame, hop, window, center)
    axis = single(axis if axes is None else axes) % x.ndim
    padded = np.pad(np.moveaxis(x, axis, -1), [(0, 0)] * (x.ndim - 1) + [(margin, margin)], pad)
    pieces = sliding_window_view(padded, frame, axis=-1)[..., ::hop, :][..., : single(frames), :]
    forward = scipy.fft.fft if complex or np.iscomplexobj(x) else scipy.fft.rfft
    return np.moveaxis(forward(pieces * weights, fftLength, norm=norm), (-2, -1), (axis, axis + 1))


def istft(z, *, frame, hop=None, window="hann", center=True, pad=None, fftLength=None, complex=False, s=None, norm=None, axis=-1, axes=None):
    hop, weights, margin = framing(frame, hop, window, center)
    axis = builtins.min(single(axis if axes is None else axes) % z.ndim, z.ndim - 2)
    inverse = scipy.fft.ifft if complex else scipy.fft.irfft
    pieces = inverse(np.moveaxis(z, (axis, axis + 1), (-2, -1)), fftLength or frame, norm=norm)[..., :frame] * weights
    spanned = frame + hop * (pieces.shape[-2] - 1)
    length = single(s) or spanned - 2 * margin
    envelope = np.zeros(spanned + length)
    total = np.zeros(pieces.shape[:-2] + envelope.shape, pieces.dtype)
    for index in range(pieces.shape[-2]):
        total[..., index * hop : index * hop + frame] += pieces[..., index, :]
        envelope[index * hop : index * hop + frame] += weights**2
    return np.moveaxis((total / np.where(envelope > 0, envelope, 1))[..., margin : margin + length], -1, axis)


def shared(name):
    """Python's function for single numbers, and NumPy's for arrays."""

    def call(*values, **keywords):
        items = values[0] if len(values) == 1 and isinstance(values[0], (tuple, list, range)) else values
        plain = not keywords and builtins.all(np.ndim(item) == 0 for item in items)
        return getattr(builtins if plain and (items is not values or (name != "sum" and len(items) > 1)) else np, name)(*values, **keywords)

    return call


def bare_names():
    names = {}
    for module in (scipy.signal, np, scipy.fft):
        names |= {name: getattr(module, name) for name in module.__all__ if not hasattr(builtins, name)}
    names |= {name: shared(name) for name in ("sum", "max", "min")}
    names |= {"convolve": scipy.signal.convolve, "correlate": scipy.signal.correlate, "stft": stft, "istft": istft}
    return names | {"sliding_window_view": sliding_window_view, "math": math, "numpy": np}


BARE_NAMES = bare_names()


def run(source, names, outputs):
    """Runs `source` on the inputs in `names`, and adds there each output and the kinds of their dtypes."""
    inputs = {name: value[()] for name, value in names.items() if isinstance(value, np.ndarray)}
    variables = BARE_NAMES | {"np": np, "scipy": scipy} | inputs
    exec(source, variables)
    names |= {name: variables[name] for name in outputs}
    names["_kinds"] = ["bifc".index(np.asarray(variables[name]).dtype.kind) for name in outputs]
