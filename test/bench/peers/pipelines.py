"""Times the benchmark's pipelines twice: whole in eager PyTorch, and their transforms alone as bare cuFFT calls.

Each case is {"name", "inputs"}, with a descriptor's inputs. The function of that name below takes them as tensors,
does what depends only on constants, and returns the job. The answer is {"name", "us", "pytorchUs"}.
"""

import collections
import math

import torch  # Before CuPy, so that both use the one cuFFT that PyTorch loads.

import cupy
import cupyx.scipy.fftpack

from timing import serve

DEVICE = "cuda"


class Transforms:
    """PyTorch's transforms over the last `rank` axes, each call counted as (kind, batch, lengths)."""

    def __init__(self):
        self.calls = collections.Counter()

    def count(self, kind, x, lengths):
        self.calls[kind, math.prod(x.shape[: -len(lengths)]), tuple(lengths)] += 1

    def fft(self, x, rank=1):
        self.count("C2C", x, x.shape[-rank:])
        return torch.fft.fftn(x, dim=tuple(range(-rank, 0)))

    def ifft(self, x, *lengths, norm=None):
        self.count("C2C", x, lengths)
        return torch.fft.ifftn(x, lengths, norm=norm)

    def rfft(self, x, *lengths):
        self.count("R2C", x, lengths)
        return torch.fft.rfftn(x, lengths)

    def irfft(self, x, *lengths):
        self.count("C2R", x, lengths)
        return torch.fft.irfftn(x, lengths)


def power(z):
    return z.abs().square_()


def frequencies(length, spacing=1.0, half=False):
    return (torch.fft.rfftfreq if half else torch.fft.fftfreq)(length, spacing, dtype=torch.float64, device=DEVICE)


def envelope(t, x):
    n = x.shape[-1]
    doubling = torch.full([n // 2 + 1], 2.0, device=DEVICE)
    doubling[0] = doubling[-1] = 1
    return lambda: t.ifft(t.rfft(x, n).mul_(doubling), n).abs()


def autocorrelation(t, x):
    n = x.shape[-1]
    return lambda: t.irfft(power(t.rfft(x, 2 * n)), 2 * n)[:, :n].contiguous()


def resample(t, x):
    return lambda: t.irfft(t.rfft(x, x.shape[-1])[:, :801], 1600)


def welch(t, x):
    frames, hann = x.unfold(-1, 1024, 512), torch.hann_window(1024, device=DEVICE)
    return lambda: power(t.rfft((frames - frames.mean(-1, keepdim=True)).mul_(hann), 1024)).mean(1)


def spectral_gate(t, x, noise):
    framing = {"n_fft": 2048, "hop_length": 512, "window": torch.hann_window(2048, device=DEVICE)}

    def job():
        z = torch.stft(x, **framing, return_complex=True)
        for kind in ("R2C", "C2R"):
            t.count(kind, z.mT, [2048])
        return torch.istft(z.mul_((1 - noise[:, None] / z.abs()).clamp_(min=0)), **framing)

    return job


def gated_convolution(t, u, before, after, kernel):
    n = u.shape[-1]
    response = torch.fft.rfft(kernel, 2 * n)
    return lambda: t.irfft(t.rfft(u * before, 2 * n).mul_(response), 2 * n)[..., :n] * after


def fourier_layer(t, x, weights):
    size, modes = x.shape[-2:], weights.shape[-1]

    def job():
        z = t.rfft(x, *size)
        corners = torch.cat([z[..., :modes, :modes], z[..., -modes:, :modes]], -2)
        top, bottom = torch.einsum("biyx,ioyx->boyx", corners, weights).split(modes, -2)
        z.zero_()
        z[..., :modes, :modes] = top
        z[..., -modes:, :modes] = bottom
        return t.irfft(z, *size)

    return job


def range_doppler(t, x, chirp):
    taper = torch.hann_window(x.shape[1], device=DEVICE)[:, None]

    def job():
        pulses = t.ifft(t.fft(x).mul_(chirp), x.shape[-1]).mul_(taper)
        return torch.fft.fftshift(power(t.fft(pulses.mT).mT), 1)

    return job


def registration(t, a, b):
    size = a.shape[-2:]
    return lambda: t.irfft(t.rfft(a, *size).mul_(t.rfft(b, *size).conj()).sgn_(), *size).flatten(1).argmax(1)


def richardson_lucy(t, guess, seen, psf):
    size, blur = psf.shape, torch.fft.rfft2(psf)
    mirrored = blur.conj().resolve_conj()

    def filtered(image, response):
        return t.irfft(t.rfft(image, *size).mul_(response), *size)

    return lambda: filtered(seen / filtered(guess, blur), mirrored).mul_(guess)


def split_step(t, psi, phase):
    kinetic = torch.exp(1j * phase)

    def job():
        y = psi
        for _ in range(8):
            y = t.ifft(t.fft(torch.exp(-0.01j * power(y)).mul_(y), 2).mul_(kinetic), *phase.shape)
        return y

    return job


def vorticity(t, w):
    n = w.shape[-2]
    ky, kx = frequencies(n, 1 / n).float()[:, None], frequencies(n, 1 / n, half=True).float()
    laplacian = (kx**2 + ky**2).clamp(min=1)
    factors = [1j * ky / laplacian, 1j * kx, 1j * kx / laplacian, 1j * ky]
    dealias = (kx < n // 3) & (ky.abs() < n // 3)

    def job():
        psi_y, w_x, psi_x, w_y = (t.irfft(factor * w, n, n) for factor in factors)
        return t.rfft(psi_y.mul_(w_x).addcmul_(psi_x, w_y, value=-1), n, n).mul_(dealias)

    return job


def mri_coils(t, kspace, maps):
    weights, plane = (maps.conj() / power(maps).sum(0)).resolve_conj(), (-2, -1)

    def job():
        images = t.ifft(torch.fft.ifftshift(kspace, plane), *maps.shape[-2:], norm="ortho")
        return torch.fft.fftshift(images, plane).mul_(weights).sum(1).abs()

    return job


def poisson(t, rho):
    n = rho.shape[-1]
    k, last = 2 * math.pi * frequencies(n), 2 * math.pi * frequencies(n, half=True)
    green = (-1 / (k[:, None, None] ** 2 + k[:, None] ** 2 + last**2)).float()
    green[0, 0, 0] = 0
    return lambda: t.irfft(t.rfft(rho, n, n, n).mul_(green), n, n, n)


def angular_spectrum(t, field):
    size = field.shape[-2:]
    fy, fx = (frequencies(length, 8e-6) for length in size)
    transfer = torch.exp(2j * math.pi * 0.05 * (532e-9**-2 - fx**2 - fy[:, None] ** 2).sqrt()).to(field.dtype)
    return lambda: power(t.ifft(t.fft(field, 2).mul_(transfer), *size))


def mfcc(t, audio, mel):
    """The DCT is a small matrix, as in torchaudio, so it does not count among the transforms."""
    hamming, bank, bands = torch.hamming_window(400, device=DEVICE), mel.T / 512, len(mel)
    angles = math.pi / bands * torch.outer(torch.arange(bands) + 0.5, torch.arange(13.0))
    cosines = angles.cos().to(DEVICE) * math.sqrt(2 / bands)
    cosines[:, 0] /= math.sqrt(2)

    def job():
        frames = torch.add(audio[:, 1:], audio[:, :-1], alpha=-0.97).unfold(-1, 400, 160) * hamming
        return (power(t.rfft(frames, 512)) @ bank).add_(1e-10).log_() @ cosines

    return job


def gcc_phat(t, left, right):
    n, reach = 2 * left.shape[-1], 48

    def job():
        cross = t.rfft(left, n).mul_(t.rfft(right, n).conj())
        cc = t.irfft(cross.div_(cross.abs().add_(1e-12)), n)
        return torch.cat([cc[:, -reach:], cc[:, : reach + 1]], 1).argmax(1) - reach

    return job


def kuramoto_sivashinsky(t, u):
    n, dt = u.shape[-1], 0.05
    k = 2 * math.pi * frequencies(n, 400 / n, half=True)
    decay = torch.exp(dt * (k**2 - k**4)).float()
    slope = (-0.5j * k * (k < 2 / 3 * k[-1])).to(torch.complex64)

    def advection(field):
        return t.rfft(field.square(), n).mul_(slope)

    def job():
        v, first = t.rfft(u, n), advection(u)
        second = advection(t.irfft(torch.add(v, first, alpha=dt).mul_(decay), n))
        return t.irfft(v.add_(first, alpha=dt / 2).mul_(decay).add_(second, alpha=dt / 2), n)

    return job


def random_array(shape, is_complex):
    """Positive, since some jobs divide by their inputs or take their logarithms."""
    return torch.rand(shape, dtype=torch.complex64 if is_complex else torch.float32, device=DEVICE).add_(0.5)


def bare_transform(kind, batch, lengths):
    """One cuFFT call on packed data, which is the layout that it is fastest on."""
    signal = random_array([batch, *lengths], kind == "C2C")
    spectrum = random_array([batch, *lengths[:-1], lengths[-1] if kind == "C2C" else lengths[-1] // 2 + 1], True)
    source, result = map(cupy.from_dlpack, (spectrum, signal) if kind == "C2R" else (signal, spectrum))
    axes = tuple(range(1, source.ndim))
    plan = cupyx.scipy.fftpack.get_fft_plan(source, shape=lengths, axes=axes, value_type=kind)
    direction = cupy.cuda.cufft.CUFFT_INVERSE if kind == "C2R" else cupy.cuda.cufft.CUFFT_FORWARD
    return lambda: plan.fft(source, result, direction)


def measure(case, time_of):
    arrays = {name: random_array(each["shape"], each.get("complex")) for name, each in case["inputs"].items()}
    transforms = Transforms()
    job = globals()[case["name"]](transforms, **arrays)
    job()
    calls = transforms.calls.copy()
    whole = time_of(job)
    return {"pytorchUs": whole, "us": sum(count * time_of(bare_transform(*call)) for call, count in calls.items())}


if __name__ == "__main__":
    serve(measure)
