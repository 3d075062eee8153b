"""What each recipe must give, from other people's programs. Each function returns its seeded inputs and the result."""
import io
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from scipy import fft, integrate, linalg, ndimage, signal
from scipy.io import wavfile

random = np.random.default_rng(1)


def single(values):
    """Rounds an input as the recipe will see it, and goes on in doubles."""
    return values.astype(np.complex64).astype(complex) if np.iscomplexobj(values) else np.float32(values).astype(float)


def speech(samples):
    """A rising tone in bursts, over faint noise."""
    time = np.arange(samples) / 16000
    bursts = 0.3 * signal.chirp(time, 100, time[-1], 7000) * np.sin(7 * time) ** 2
    return single(bursts + 0.01 * random.standard_normal(samples))


def picture(height, width):
    return single(0.5 + ndimage.gaussian_filter(random.standard_normal((height, width)), 0.7, mode="wrap") / 4)


def capture(samples, cycles):
    """A tone of so many cycles a sample, over noise."""
    hiss = random.standard_normal(samples) + 1j * random.standard_normal(samples)
    return 0.5 * np.exp(2j * np.pi * cycles * np.arange(samples)) + 0.05 * hiss


def whisper(bands):
    from transformers import WhisperFeatureExtractor

    audio = speech(70001)
    features = WhisperFeatureExtractor(feature_size=bands)(audio, sampling_rate=16000, return_tensors="np")
    return {"audio": np.pad(audio, (0, 480000 - len(audio))), "features": features.input_features}


def kaldi(kind, bands):
    pcm = np.int16(20000 * speech(9001) + 300)
    with tempfile.NamedTemporaryFile(suffix=".wav") as sound:
        wavfile.write(sound.name, 16000, pcm)
        program = Path(sys.executable).with_name(f"compute-{kind}-feats")
        words = [program, "--dither=0", f"--num-mel-bins={bands}", "scp:-", "ark,t:-"]
        text = subprocess.run(words, input=f"sound {sound.name}\n", text=True, capture_output=True, check=True).stdout
    return {"pcm": pcm, "features": np.loadtxt(io.StringIO(text[text.index("[") + 1 : text.index("]")]))}


def registration():
    from skimage.registration import phase_cross_correlation

    image = picture(60, 96)
    frame = single(fft.ifft2(ndimage.fourier_shift(fft.fft2(image), (3.35, -7.6))).real)
    return {"image": image, "frame": frame, "shift": phase_cross_correlation(image, frame, upsample_factor=20)[0]}


def deconvolution(steps):
    from skimage.restoration import richardson_lucy

    psf = single(random.random((13, 15)) ** 4 / 39)
    image = single(signal.convolve(picture(50, 70), psf, mode="same"))
    return {"image": image, "psf": psf, "sharp": richardson_lucy(image, psf, steps, clip=False)}


def matching():
    from skimage.feature import match_template

    image = picture(72, 90)
    image[:20, :25] = 1
    template = single(3 * image[31:43, 44:60] + 2)
    return {"image": image, "template": template, "score": match_template(image, template)}


def blur(height, width, sigma):
    pixels = random.integers(0, 256, (height, width, 4)).astype(float)
    return {"pixels": pixels, "blurred": ndimage.gaussian_filter(pixels, sigma, axes=(0, 1))}


def waterfall():
    iq = np.round(127.5 * (capture(5000, -0.2) + 1 + 1j))
    options = {"noverlap": 512, "detrend": False, "return_onesided": False, "scaling": "spectrum"}
    power = signal.spectrogram((iq - 127.5 - 127.5j) / 127.5, window="blackmanharris", nperseg=1024, **options)[2]
    return {"iq": iq, "rows": 10 * np.log10(fft.fftshift(power, 0).T)}


def zoom(samples, rate, low, high):
    iq = np.round(20000 * capture(samples, (low + high) / 2 / rate))
    window = signal.get_window("hann", samples)
    response = signal.freqz(iq * window / window.sum(), worN=np.linspace(low, high, 512, endpoint=False), fs=rate)[1]
    return {"iq": iq, "amplitude": abs(response)}


def channeliser():
    iq, taps = single(capture(3000, 0.11)), single(signal.firwin(512, 1 / 64))
    mixed = iq[:, None] * np.exp(-2j * np.pi * np.outer(np.arange(len(iq)), np.arange(64)) / 64)
    return {"iq": iq, "taps": taps, "channels": signal.lfilter(taps, 1, mixed, axis=0)[511::64]}


def circulant(n, response):
    """The matrix that multiplies each periodic wave by response(k), as a sum over the waves."""
    k = np.arange(-n // 2, n // 2)
    waves = np.exp(2j * np.pi * np.outer(np.arange(n), k) / n)
    return (waves * response(k) @ waves.conj().T / n).real


def grid(n):
    return np.meshgrid(*2 * [2 * np.pi * np.arange(n) / n], indexing="ij")


def navier_stokes(n, viscosity, duration):
    y, x = grid(n)
    start = single(3 * np.sin(x) * np.cos(2 * y) + 2 * np.cos(3 * x + 1) + np.sin(x + y))
    first, second = circulant(n, lambda k: 1j * k), circulant(n, lambda k: -(k**2))
    kept = circulant(n, lambda k: abs(k) < n / 3)
    curvatures, modes = linalg.eigh(second)
    laplacian = curvatures[:, None] + curvatures

    def slope(_, flat):
        w = flat.reshape(n, n)
        stream = modes @ (modes.T @ w @ modes / np.maximum(-laplacian, 0.5)) @ modes.T
        u, v = first @ stream, -stream @ first.T
        advection = kept @ (u * (w @ first.T) + v * (first @ w)) @ kept
        return (viscosity * (second @ w + w @ second) - advection).ravel()

    end = integrate.solve_ivp(slope, (0, duration), start.ravel(), "DOP853", rtol=1e-9, atol=1e-9).y[:, -1]
    return {"start": start, "end": end}


def schroedinger(n, duration):
    y, x = grid(n)
    start, potential = single(np.exp(-2 * ((x - 2) ** 2 + (y - 3) ** 2) + 2j * x)), single(5 * np.cos(x) * np.sin(y))
    second = circulant(n, lambda k: -(k**2))

    def slope(_, flat):
        psi = flat.reshape(n, n)
        return -1j * (potential * psi - (second @ psi + psi @ second) / 2).ravel()

    end = integrate.solve_ivp(slope, (0, duration), start.ravel(), "DOP853", rtol=1e-9, atol=1e-9).y[:, -1]
    return {"start": start, "potential": potential, "end": end}


def fft2(values):
    return {"spectrum": fft.fft2(values.astype(complex))}


def bloom(frame, glare):
    bright = np.maximum(frame.astype(float) - 1, 0)
    return {"bloomed": frame + signal.fftconvolve(bright, glare[..., None], mode="same", axes=(0, 1))}


def denoiser():
    time = np.arange(128 * 1250) / 48000
    noisy = single(np.sin(2765 * time) * (time > 3.2) + 0.02 * random.standard_normal(len(time)))
    transform = signal.ShortTimeFFT(signal.get_window("hann", 512), 128, 48000)
    spectra = transform.stft(noisy)
    level, noise = 0, 0
    for spectrum in spectra.T:
        level = 0.9 * level + 0.1 * abs(spectrum) ** 2
        noise = np.minimum(level, noise + 0.0003 * level)
        spectrum *= np.maximum(1 - 4 * noise / level, 0.1)
    return {"noisy": noisy, "clean": transform.istft(spectra, k1=len(noisy))}
