"""Times fftgen's descriptors on cuFFT: by a direct plan where one does the job, else through PyTorch or CuPy.

Reads {"cases": [{"name", "descriptor", "cufftVia"?}], "warmupMs", "rounds"} from standard input, once it has loaded
its libraries, and prints one line of JSON for each case: {"name", "us", "via"} or {"name", "error"}. Hooks and
streams have no counterpart here, and get only their name.
"""

import math

import torch  # Before CuPy, so that both use the one cuFFT that PyTorch loads.

import cupy
import cupyx.scipy.fft
import cupyx.scipy.fftpack

from timing import serve

DEVICE = "cuda"
REALS = {"f16": torch.float16, "f32": torch.float32, "f64": torch.float64}
WINDOWS = {name: getattr(torch, f"{name}_window") for name in ("hann", "hamming", "blackman", "bartlett")}
VALUES = {
    "complex": lambda y: y,
    "magnitude": torch.abs,
    "power": lambda y: y.abs().square_(),
    "db": lambda y: y.abs().clamp_(min=1e-15).log10_().mul_(20),
    "phase": torch.angle,
}
PLAIN_FIELDS = {"op", "shape", "axes", "s", "precision"}


def real_type(descriptor):
    return REALS[descriptor.get("precision", "f32")]


def axes_of(descriptor):
    rank = len(descriptor["shape"])
    return tuple(axis % rank for axis in descriptor.get("axes", range(rank)))


def random_array(descriptor, shape, is_complex):
    values = torch.rand([*shape, 2] if is_complex else shape, dtype=real_type(descriptor), device=DEVICE).sub_(0.5)
    return torch.view_as_complex(values) if is_complex else values


def random_input(descriptor):
    is_complex = descriptor["op"] in ("fft", "ifft", "irfft", "istft") or descriptor.get("complex", False)
    return random_array(descriptor, descriptor["shape"], is_complex and not descriptor.get("input", {}).get("real"))


def window(descriptor, name, length):
    return WINDOWS[name](length, dtype=real_type(descriptor), device=DEVICE)


def unscaled(descriptor, x):
    """cuFFT never scales, so the peers are spared that pass too."""
    op = descriptor["op"]
    norm = "forward" if op.startswith("i") else "backward"
    return getattr(torch.fft, f"{op}n")(x, s=descriptor.get("s"), dim=axes_of(descriptor), norm=norm)


def has_direct_plan(descriptor):
    shape, axes, op = descriptor["shape"], axes_of(descriptor), descriptor["op"]
    trailing = axes == tuple(range(len(shape) - len(axes), len(shape)))
    plain = descriptor.keys() <= PLAIN_FIELDS and descriptor.get("precision") != "f16"
    resized = "s" in descriptor and op != "irfft"
    return op in ("fft", "ifft", "rfft", "irfft") and trailing and len(axes) <= 3 and plain and not resized


def direct_job(descriptor):
    op, axes, x = descriptor["op"], axes_of(descriptor), random_input(descriptor)
    expected = unscaled(descriptor, x).contiguous()
    y = torch.zeros_like(expected)
    source, result = cupy.from_dlpack(x), cupy.from_dlpack(y)
    lengths = tuple((y if op == "irfft" else x).shape[axis] for axis in axes)
    kind = {"rfft": "R2C", "irfft": "C2R"}.get(op, "C2C")
    plan = cupyx.scipy.fftpack.get_fft_plan(source, shape=lengths, axes=axes, value_type=kind)
    direction = cupy.cuda.cufft.CUFFT_INVERSE if op.startswith("i") else cupy.cuda.cufft.CUFFT_FORWARD
    plan.fft(source, result, direction)
    # Loose, since a random spectrum is not Hermitian: it only shows that the plan is the transform that was meant.
    if not torch.linalg.vector_norm(y - expected) < 0.7 * torch.linalg.vector_norm(expected):
        raise RuntimeError("the direct plan disagrees with PyTorch")
    return lambda: plan.fft(source, result, direction)


def finish(descriptor, y, bins_axis):
    output = descriptor.get("output", {})
    y = VALUES[output.get("value", "complex")](y)
    return torch.fft.fftshift(y, dim=bins_axis) if output.get("shift") else y


def fourier_job(descriptor):
    x, axes = random_input(descriptor), axes_of(descriptor)
    name = descriptor.get("input", {}).get("window")
    if not name:
        return lambda: finish(descriptor, unscaled(descriptor, x), axes)
    lines = [window(descriptor, name, x.shape[axis]).view(-1, *[1] * (x.ndim - 1 - axis)) for axis in axes]
    weights = math.prod(lines)
    return lambda: finish(descriptor, unscaled(descriptor, x * weights), axes)


def convolution_job(descriptor):
    x, axes, mode = random_input(descriptor), axes_of(descriptor), descriptor.get("mode", "full")
    kernel = random_array(descriptor, descriptor["kernelShape"], x.is_complex())
    forward, inverse = (torch.fft.fftn, torch.fft.ifftn) if x.is_complex() else (torch.fft.rfftn, torch.fft.irfftn)
    full = [x.shape[axis] + kernel.shape[axis] - 1 for axis in axes]
    lengths = [x.shape[axis] for axis in axes] if mode == "circular" else [cupyx.scipy.fft.next_fast_len(n) for n in full]
    spectrum = forward(kernel, s=lengths, dim=axes, norm="forward")
    # Cropping the result is a view in PyTorch, which costs nothing.
    return lambda: inverse(forward(x, s=lengths, dim=axes).mul_(spectrum), s=lengths, dim=axes, norm="forward")


def stft_job(descriptor):
    x, frame = random_input(descriptor), descriptor["frame"]
    signals, hop = x.reshape(-1, x.shape[-1]), descriptor.get("hop", frame >> 2)
    weights = window(descriptor, descriptor.get("window", "hann"), frame)
    rows = descriptor.get("output", {}).get("filterbank")
    bank = torch.tensor(rows, dtype=x.dtype, device=DEVICE) if rows else None

    def run():
        y = torch.stft(signals, frame, hop, window=weights, center=descriptor.get("center", True), return_complex=True)
        y = finish(descriptor, y, -2)
        return y if bank is None else bank @ y

    return run


def istft_job(descriptor):
    frame = descriptor["frame"]
    hop, weights = descriptor.get("hop", frame >> 2), window(descriptor, descriptor.get("window", "hann"), frame)
    spectra = random_input(descriptor).reshape(-1, *descriptor["shape"][-2:]).mT
    return lambda: torch.istft(spectra, frame, hop, window=weights, center=descriptor.get("center", True))


def trigonometric_job(descriptor):
    x, transform = cupy.from_dlpack(random_input(descriptor)), getattr(cupyx.scipy.fft, f"{descriptor['op']}n")
    return lambda: transform(x, type=descriptor.get("type", 2), axes=axes_of(descriptor))


def job_for(case):
    descriptor = case["descriptor"]
    op = descriptor["op"]
    if descriptor.keys() & {"load", "product", "store"} or descriptor.get("stream") or descriptor.get("mode") == "stream":
        return None, None
    if op in ("dct", "idct", "dst", "idst"):
        return trigonometric_job(descriptor), "CuPy"
    if op in ("convolve", "correlate"):
        return convolution_job(descriptor), "PyTorch"
    if op == "stft":
        return stft_job(descriptor), "PyTorch"
    if op == "istft":
        return istft_job(descriptor), "PyTorch"
    if "cufftVia" not in case and has_direct_plan(descriptor):
        return direct_job(descriptor), "plan"
    return fourier_job(descriptor), "PyTorch"


def measure(case, time_of):
    run, via = job_for(case)
    return {"us": time_of(run), "via": via} if run else {}


if __name__ == "__main__":
    serve(measure)
