/** Sources that must mean what they mean to NumPy and SciPy, over the inputs of harness.ts. */

/** Expressions, with `;` between them. */
const list = (text: string) =>
  text
    .split(/[;\n]/)
    .map((each) => each.trim())
    .filter(Boolean);

/** Programs, with a blank line between them. */
const programs = (text: string) => text.trim().split("\n\n");

/** Each way of taking one text from each list. */
const crossed = (...lists: string[][]) => lists.reduce((heads, tails) => heads.flatMap((a) => tails.map((b) => a + b)));

const NORMS = [")", ", norm='ortho')", ", norm='forward')"];
const MODES = [")", ", 'full')", ", mode='same')", ", 'valid')"];

export const PROGRAMS: Record<string, string[]> = {
  "Python's numbers": list(`
    7 // 2; -7 // 2; 7 % -3; -7.5 // 2; -7.5 % 2; 1 // 0.1; 7 / 2; 2 ** 10; 2 ** -2; -2 ** 2; (-2) ** 2; 2 ** 3 ** 2
    -2 ** -2 * 3; (-8) ** (1 / 3); 1j ** 2; (1 + 2j) ** -3; 2 ** 1j; (1 + 2j) / (3 - 4j); 0 ** 0; (-1) ** 10 ** 30
    True + True; ~5; -True; True & False; 6 & 3 | 8 ^ 1; 1 << 4 >> 2; (3 ** 80 + 1) % 1000; 2 ** 53 + 1 > 2.0 ** 53
    2.*v; 1.e-3; .5; 1_000.5; 0x1F + 0b11 + 0o7; 1.j; 1E3; 00; 1 == 1.0 == True; 3 > 2 > 2; 1 < 3 > 2; 1j != 1
    not 0 and 0; not 1 or 1; not 1 == 2; 0 or 2.5; 1 and 2 or 3; 1 if 0 else 2 if 0 else 3; None is None; v is not None
    'a' in ('a', 'b'); 3 not in [1, 2]; m.shape == (6, 7); (1, 2) == [1, 2]; 'a' 'b' == 'a' + "b"; (1 + 2j).conjugate().imag
    int(-2.7); float(3); round(2.5) + 10 * round(-3.5); abs(-3); abs(3 + 4j); min(3, 2.5); max(-3, 0); max(m.shape); sum(c.shape)
    complex(1, 2); bool(0.5); float('inf'); len(m) + m.ndim + m.size; int(sqrt(16)); 2 ** int(ceil(log2(2 ** 29))); prod(c.shape)
    math.floor(2.5) + math.sqrt(2) * math.pi; isinstance(1, (int, str)); isinstance(sqrt(2), float); iscomplexobj(z); ndim(3)
    next_fast_len(1021) + next_fast_len(97, True); max(g, 0.25); float(g) * v; sqrt(-1); array([inf, -inf, 1]); np.e`),
  "NumPy's functions that are templates": list(`
    np.hanning(8) + np.hamming(8) + np.blackman(8) + np.bartlett(8) + np.kaiser(8, 5); np.hanning(1); tan(v); tan(w); tan(0.5)
    sinh(v * 1e-3) + cosh(v); sinh(w) * cosh(w); cosh([1, 2]); arctan(9 * v); arcsin(v) + arccos(v); arccos(-1); arcsin(2 * v)
    sinc(arange(-3, 4) / 2); sinc(0); sinc(w); deg2rad([90, 45]); rad2deg(v); mod(v, 0.3); mod(arange(7), -3)
    isnan(sqrt(v)); isnan(w); isfinite(1 / (arange(3) - 1)); isfinite(w / (v > 0)); logical_and(v > 0, v < 0.5)
    logical_or(v > 0, arange(12)); logical_not(arange(3)); var(m); z.var(0); m.std(axis=1, ddof=1, keepdims=True); var(b, 0, ddof=1)
    std(c, (0, 2), ddof=2); std(arange(5)); np.linalg.norm(z); np.linalg.norm(b, axis=-1); np.linalg.norm([3, 4]); dot(v, w)
    c.dot(u); dot(m, z.T); dot(2, v); outer(u, z); diff(v); diff(m, 2, 0); diff(t); diff(arange(5) ** 2); diff(v, 0)
    array(unravel_index(argmax(c), c.shape)); eye(3); eye(2, 4, 1, int); logspace(0, 2, 5); logspace(1, 3, 4, False, 2)
    geomspace(50, 4000, 7); geomspace(-1, -8, 3, False); flipud(m) - fliplr(m); hstack([v, 1, u]); hstack((m, z)); vstack([m, m[0]])
    append(v[0], v); append(m, [1, 2]); append(m, z, axis=1); repeat(v, 3); repeat(m, 2); m.repeat(2, axis=0); repeat(b, 2, 1)
    tile(v, 2); tile(u, (2, 3)); tile(c, (2, 1)); tile(b, 2); tile(3, 2); empty((2, 3), complex).shape[1] + empty_like(v).size
    stft(t, frame=16, window=sqrt(np.hanning(16))); stft(v, frame=8, window=sin(pi * (arange(6) + 0.5) / 6) / 2)
    scipy.signal.oaconvolve(m, m[:2, :3], 'same'); (1000).bit_length() + 20 * (0).bit_length() + 400 * (-8).bit_length()`),
  "assignment through a mask": programs(`
y = fft(v)
y[abs(fftfreq(12)) > 0.2] = 0

y = b.copy()
y[y < 0] = g

y = c.copy()
y[c[:, 0, 0] > 0] = 1
y[1:, k > 0] = 2
y[..., c[0] > 0.5] = 3
y[0, ..., k < 0, ::2] = 4

y = arange(12)
y[v > 0] = 2.7`),
  operators: list(`
    m + z; m - 1; 1 - z; m * z; m / z; z / m; 2 / z; z / (1 + 2j); m / 3; m / 4; m // 0.3; m % 0.3; m % -0.3; -z; +m; g * v
    m[:, :1] * m[0]; c[:, None] - c; v + [1]; (1, 2, 3, 4) * k; v * 1; v + 0j; 0 - v; v * -1; 0 * v; v + 1j * v[::-1]
    v ** 2; v ** 3; v ** -2; v ** 0; v ** 11; abs(v) ** 0.5; abs(v) ** -0.5; abs(v) ** v; 2 ** v; v ** 0.3; v ** [2]; w * conj(w)
    w ** 2; w ** -3; w ** 0.5; w ** 1.3; w ** w; v ** 1j; 2 ** w; abs(w) ** 2; abs(v) ** 2; (0 * w) ** 1.5; w ** 0; v ** (2 + 0j)
    v < 0; v <= v[3]; v > 0.2; 0.2 >= v; v == v[2]; v != v[2]; w == w[1]; w != w.real; (v > 0) & (v < 0.5); (v > 0) | (v < -0.5)
    ~(v > 0); (v > 0) ^ (v > 0.5); (v > 0) + (v > 0.5); (v > 0) * (v > 0.5); (v > 0) + 1; (v > 0) * 2.5; (v > 0) / 2; (v > 0) + True
    (v > 0) * w; 1 - (v > 0); (v > 0) == (v > 0.5); sum((v > 0) + (v > -0.5)); (v > 0) & True; (v > 0) ** 2
    arange(5) / 2; (arange(9) - 4) // 3; (arange(9) - 4) % -3; arange(5) ** 2; 2 ** arange(5); (-1) ** arange(5); ~arange(3)
    5 // arange(3); 5 % arange(3); arange(5) ** 0.5; arange(100000)[-3:] ** 2 % 7; argmax(m, 1) * 3 - 20; argmax(m, 1) ** 2
    (argmax(m, 1) - 3) // 2; (argmax(m, 1) - 3) % 4; 7 // argmax(m, 1); argmax(m, 1) / 2; argmax(m, 1) == arange(6); -argmax(v)
    m @ m.T; z @ m[0]; m[:, 0] @ z; v @ w; c @ u; c @ c.transpose(0, 2, 1); k @ c; b @ m; c[:, None] @ c.swapaxes(1, 2)
    (m > 0) @ (m.T > 0.8); arange(6).reshape(2, 3) @ arange(3); matmul(m, z.T); power(v, 2)`),
  "pointwise functions": [
    ...crossed(list("abs; angle; conj; real; imag; sqrt; square; exp; log; log10; log1p; log2; sin; cos; tanh; sign"), [
      "(v)",
      "(2 * w)",
      "(arange(1, 4))",
      "(argmax(m, 1) + 1)",
      "(0.3)",
      "(-1.5 + 2j)",
    ]),
    ...list(`
    floor(3 * v); ceil(3 * v); floor(arange(3)); np.round(arange(-8, 8) / 4); arctan2(v, v[::-1]); arctan2(1, arange(3)); hypot(v, 2)
    maximum(v, 0); minimum(m, m[0]); maximum(arange(4), 2); maximum(v > 0, v < -0.5); maximum(sqrt(v), 0.5); angle(w, deg=True)
    clip(v, -0.2, 0.3); clip(v, None, 0); np.clip(v, min=0); v.clip(0); v.clip(max=0.1); clip(v, 0.5, 0.2); clip(arange(5), 1, 2.5)
    where(v > 0, v, w); where(v > 0, 1, 0); where(v > 0, 1, 0.5); where(floor(v), 2j, v); where(True, v, 0); where(w, 1, 2)
    where(v > 0, v > 0.5, True); where(m > 0, argmax(m, 0), -1); exp(1j * v); exp(-2j * pi * v / 3); exp((1j * v)[:, None] * u)
    exp(1j * ones((2, 3))); sqrt(0 * w); sign(0 * w); sqrt(-abs(v) + 1e-20j); sin(1e-9 * w); tanh(w + 800); conj(conj(w)); abs(v > 0)
    (v + 1j * g).imag; w.conjugate(); v.conj(); v.astype(complex); (v > 0).astype(float); v.astype(bool); (arange(-5, 5) / 2).astype(int)
    np.float32(2) * v; absolute(w); real(3); imag(2.5)`),
  ],
  reductions: [
    ...crossed(list("sum; mean; max; min; argmax; argmin"), [
      "(c)",
      "(c, 1)",
      "(c, axis=-1, keepdims=True)",
      "(c, keepdims=True)",
      "(c > 0, axis=0)",
      "(arange(6).reshape(2, 3) % 4, 1)",
      "(b)",
      "(b, axis=0)",
      "(b.reshape(-1, 24), axis=1)",
      "(c.reshape(12, 5), axis=1)",
      "(c[:1].reshape(1, 20), axis=1)",
      "(c.T.reshape(20, 3), axis=0)",
      "(t, axis=1)",
      "(t)",
      "(sqrt(m + 0.8), axis=1)",
      "(m[:, :1], axis=1)",
      "(floor(2 * m), axis=0)",
    ]),
    ...list(`
    sum(z, axis=(0, 1)); mean(c, axis=(2, 0)); c.max(axis=(0, 1), keepdims=True); z.mean(0); c.sum(); m.argmin(1); np.amax(m, 0)
    sum(m, axis=()); sum(v > 0, dtype=float); np.sum(g); np.sum([v, v]); np.max([1, 5, 2]); argmax(argmax(c, 0), 1)
    einsum('ij,kj->ik', m, z); einsum('ij,ij', m, z); einsum('ij,kj', m, m); einsum('i,j->ji', u, k); einsum('abc,c->ba', c, u)
    einsum('...j,j->...', c, u); einsum('a...,...', c, u); einsum('bij,jk->bki', b, m); einsum('ij->ji', m); einsum('ijk->j', c)
    einsum('ij,ij->i', m[:, :1], m); einsum('Ba,a', m, m[0], optimize=True); einsum(',i->i', g, v); einsum('ij, kl -> l', m, z)`),
  ],
  indexing: list(`
    v[3]; v[-1]; v[2:9:3]; v[::-1]; v[-3:]; v[8:2:-2]; v[-100:100]; v[100::-5]; v[:-1][1:][::2]; m[1]; m[:, -2]; m[1, 2]; m[..., None]
    c[None, ..., 1]; c[1, ..., ::-2, None]; c[()]; m[1, 2, ...]; m[:, np.newaxis]; m[slice(1, 3), slice(2)]; c[(slice(None),) * 2 + (0,)]
    m.T; c.T; z.real; z.imag; m.imag; c.shape[-1]; array(c.shape[::-1]); v[int64(2)]; m[::-1, ::-1][1:, 2:][::-1]
    b[0]; b[-1]; b[1:]; b[:2]; b[::-1]; b[::2]; b[:, 1:3, ::2]; t[:, 1:] - t[:, :-1]; t[:, -4:]; t[:, -6:-2:3]; t[:, 3:20:4]; t[:, ::-3]
    pad(t, ((0, 0), (0, 5)))[:, :t.shape[1]] + t; t[:, :t.shape[1] // 2]; len(b); b.size; b / len(b); arange(len(b))[:, None, None] * b
    zeros(b.shape) + b; ones((2 * len(b), 2)); min(len(b), 2); len(b) > 0; b.shape == b.shape; 10 - len(b)`),
  "array functions": list(`
    arange(5); arange(2, 11, 3); arange(5, 0, -2); arange(0.5, 2, 0.1); arange(3.0); arange(4, dtype=float); arange(stop=3); arange(1, 1.3, 0.1)
    linspace(0, 1, 7); linspace(-1, 2, 5, endpoint=False); linspace(0, 1); linspace(2, 3, 1); linspace(0, g, 4); linspace(0, 1j, 3)
    linspace(0, 1, 50) == 1; zeros(3); zeros((2, 3), complex); ones([2, 2], dtype=int); ones(2, bool); zeros(()); full((2, 2), 7); full(3, g)
    zeros_like(z); ones_like(v > 0); zeros_like(m, dtype=z.dtype); ones_like(b); zeros(2, 'complex64') + w[:2]; asarray(v, complex)
    array([1, 2.5]); array([[1, 2], [3, 4]]); array([1j, 2]); array([True, False]); array([g, 1]); array([v, w]); array(range(3)); array(2)
    array([[g, 1], [2j, 3]]); array([1, 2], float); array([i * i for i in range(6) if i % 2]); array([argmax(v), 2]); array([3, 3])
    stack(meshgrid(u, k)); stack(meshgrid(u, k, v, indexing='ij')); meshgrid(u, k, sparse=True)[1]; meshgrid(arange(2), k, m)[0]
    fftfreq(8); fftfreq(7, 0.1); rfftfreq(8, d=2); rfftfreq(7); fftfreq(1); fftfreq(4, g); fftshift(m); ifftshift(m); fftshift(c, axes=(0, 2))
    reshape(m, (7, 6)); m.reshape(-1); m.reshape(2, 3, 7); c.reshape((12, 5)); c.reshape(3, 1, -1, 1); c.reshape(6, 10); c.reshape(2, 2, 15).reshape(3, 4, 5)
    m.T.reshape(3, 14); v.reshape(3, 4).reshape(12); v.reshape(2, 3, 2).reshape(6, 2); g.reshape(1, 1); v[:1].reshape(()); c[:, :1].reshape(15)
    b.reshape(-1, 24); b.reshape(len(b), -1); b.reshape(-1, 6); b.reshape(-1, 2, 12); b.reshape(-1, 8); b.ravel(); (2 * b.reshape(-1, 6)).reshape(b.shape)
    b.reshape(-1, 6) + ones((4 * len(b), 1)); t.reshape(-1); ravel(m); m.flatten(); transpose(c); transpose(c, (1, 2, 0)); c.transpose(1, 0, 2); c.transpose()
    swapaxes(c, 0, -1); moveaxis(c, 0, -1); moveaxis(c, (0, 1), (2, 0)); squeeze(c[:1, :, :1]); c[:1].squeeze(0); expand_dims(m, (0, -1)); b.T
    flip(m); flip(c, 1); flip(b, (0, 2)); roll(v, 3); roll(m, -9); roll(m, 2, axis=1); roll(c, (1, 2), (0, 2)); roll(m, 1, (0, 1)); roll(m, (1, 2), 0)
    roll(roll(v, 5), 9); roll(b, 1, 0); roll(b, 5); roll(v, 4)[2:9]; roll(v[2:9], 4); flip(roll(v, 2)); roll(flip(v), 2); broadcast_to(u, (2, 5))
    pad(v, 2); pad(m, (1, 2)); pad(m, ((1, 0), (0, 3))); pad(m, [[1], [2]]); pad(m, 1, constant_values=2); pad(z, 1, constant_values=(1j, 2))
    pad(m, 2, constant_values=((1, 2), (3, 4))); pad(arange(3), 1, constant_values=7); pad(v > 0, 1); pad(v, 1, constant_values=g); pad(pad(v, 1), 2)
    pad(v[2:5], 3); pad(v[:5], (2, 0)); pad(v[::2], 2); pad(v, 3)[1:-4]; pad(v[::-1], 2); pad(ones(3), 1) + 1; pad(t, 1, constant_values=(1, 2))
    concatenate([v, u]); concatenate((m, z), axis=1); concatenate([m, c], axis=None); concatenate([v[:0], u]); concatenate([[1, 2], arange(3)]); concatenate(c)
    concatenate([zeros(2, complex), u]); concatenate([argmax(m, 0), [9]]); concatenate([v > 0, u > 0]); concatenate([b, b], -1); concatenate([ones((2, 3)), t], 1)
    stack([v, w]); stack((m, 2 * m, z), axis=-1); stack([b, b], 1); stack([g, 2]); sliding_window_view(v, 4); sliding_window_view(m, 3, axis=0)[::2]
    sliding_window_view(m, (2, 3))[::2, 1::2, :, ::-1]; sliding_window_view(v, (2, 3), (0, 0)); sliding_window_view(t, 8, -1)[:, ::4]
    sliding_window_view(v, 3)[::3].reshape(-1); sliding_window_view(pad(v, 2), 4)[1:, 1]; np.lib.stride_tricks.sliding_window_view(u, 5)`),
  "pad modes": crossed(
    ["pad(u, (2, 3)", "pad(k, 13", "pad(z, ((1, 0), (2, 9))", "pad(u[:1], 2", "pad(t, 3", "pad(pad(u, 2, 'wrap'), 3"],
    [", 'edge')", ", 'reflect')", ", mode='symmetric')", ", 'wrap')"],
  ),
  "Fourier transforms": [
    ...crossed(list("fft; ifft; rfft; irfft; hfft; ihfft"), ["(m", "(m, 10, 0", "(c, n=3, axis=1"], NORMS),
    ...crossed(list("fft; ifft; irfft; hfft"), ["", "2", "n"], ["(z)"]),
    ...crossed(
      list("fft; ifft; rfft; irfft; hfft; ihfft"),
      ["2", "n"],
      ["(c", "(c, (5, 3)", "(c, s=(-1, 6), axes=(2, 0)"],
      NORMS.slice(0, 2),
    ),
    ...list(`
    np.fft.rfft(a=v); np.fft.irfft2(z, s=(6, 13)); np.fft.fftn(c, axes=(1,)); np.fft.ihfft(v); scipy.fft.fft(x=v, workers=-1); fftn(c, axes=1)
    fft(arange(4)); rfft(v > 0); fft([1, 2j]); fft(v[:1]); irfft(w, 1); fft(v + 0j); rfft2(b); fft(b, 4, axis=0); rfft(t, 32); fft2(c, axes=None)`),
  ],
  "cosine and sine transforms": [
    ...crossed(
      list("dct; idct; dst; idst"),
      ["(m, 1", "(m, 2", "(m, type=3", "(m, 4"],
      [...NORMS, ", norm='ortho', orthogonalize=False)", ", orthogonalize=True)"],
    ),
    ...crossed(list("dct; idct; dst; idst"), [
      "(z)",
      "(m, n=9, axis=0)",
      "n(c)",
      "n(c, 1, (3, 6), norm='ortho')",
      "n(b, 3, axes=(2, 1))",
    ]),
  ],
  convolutions: [
    ...crossed(
      list("convolve; correlate; fftconvolve; np.convolve; np.correlate"),
      ["(v, u", "(w, k", "(k, w", "(u, w", "(k, u", "(v, u[:1]", "(u[:1], w", "(v, w"],
      MODES,
    ),
    ...crossed(
      list("convolve; correlate; fftconvolve"),
      ["(m, z[:2, :3]", "(z[:4, :3], m", "(b, c[:1, :2, :3]", "(m[:1], m"],
      MODES,
    ),
    ...list(`
    fftconvolve(m, z, axes=1); fftconvolve(m[:1], z, 'same', axes=1); fftconvolve(b, k[None, None], 'valid', axes=-1); np.convolve(v, 2)
    fftconvolve(m[:1], z[:, :3], 'valid'); np.convolve([1, 2, 1], [1, 1]); convolve(v, [1, -1], method='direct'); fftconvolve(arange(1, 4), [1, 2])
    scipy.signal.correlate(w, k, 'same', 'fft'); convolve(m[:, :2], m[:2], 'same')`),
  ],
  "short-time transforms and windows": list(`
    stft(v, frame=8); stft(v, frame=5, hop=2, center=False); stft(m, frame=4, axis=0, window='hamming', norm='ortho'); stft(t, frame=8, hop=3)
    stft(v, frame=6, window=[1, 2, 3], frames=2); stft(v, frame=4, window=ones(4)); stft(b, frame=4, window=('kaiser', 5)); stft(b, frame=2, axis=0)
    stft(v, frame=8, window=get_window('blackman', 6, False)); istft(z, frame=12); istft(z, frame=13, hop=4, s=30); istft(m, frame=12, norm='forward')
    istft(z, frame=12, hop=6, window='hamming', center=False); istft(stft(t, frame=8), frame=8); istft(stft(m, frame=4, axis=0), frame=4, axis=0)
    stft(z, frame=4); stft(v, frame=5, complex=True); stft(v, frame=6, fftLength=9); stft(z, frame=16, pad='constant', fftLength=20, norm='ortho')
    istft(z, frame=13, hop=4, s=[2]); stft(m, frame=4, frames=[3], axes=[0]); istft(z, frame=12, axes=[0])
    istft(z, frame=7, complex=True); istft(z, frame=8, fftLength=12, norm='ortho'); istft(m, frame=4, fftLength=7, complex=True, pad='constant')
    get_window('hann', 8); get_window('hamming', 7, fftbins=False); get_window(('tukey', 0.3), 9); get_window(6.5, 8); get_window('hann', 1); hilbert(m)`),
  statements: programs(`
a = b = v * 2
b += 1
y = a

a = g
c = a
c += 1
y = a + 10 * c

s = sum(v)
other = s
other *= 2
y = s + other

p, (q, r) = 1, (2, v)
p, q = q, p
[first, second] = m[:2]
y = p * r + q + first[0] * second[1]

y = (a := v + 1) * a
y -= sum(b := a, axis=0) + b

y = m.copy()
y[1:3] = 0
y[:, ::3] = m[:, :3] * 2
y[-1, -1] = g
y[::-2, 1] += u[:3]
y[2, None] = [m[0]]
y[3:3] = 5

y = zeros((4, 7), complex)
y[1:] = m[0]
y[..., 5:0:-2] *= 1j
y.real = y.imag + 1
y.imag *= 2

y = arange(6)
y[::2] = argmax(v)
y[1] = 2.7
y //= 2

y = v > 0
y[:3] = 2
y |= v < -0.5

y = 2 * b
y[0] = 1
y[1::2, 1] = u[0]
y[:, :, -1] = b[:, :, 0]

y = v.copy()
y[1:] += y[:-1]
y[:] = y[::-1]

y = fft(v)[:5]
y *= 2
y **= 2
y /= u

def double(a):
    a *= 2
kept = v.copy()
double(v)
y = v + kept

def scale(a, factor=2, *rest, offset: float = 0.5) -> float:
    """Scales a. It's \\\\ fine."""
    if factor is None:
        return a
    elif len(rest) > 0: return a * rest[0]
    else:
        pass
    return a * factor + offset, a
y = scale(v, None) + scale(v, 1, *(3, 4)) + scale(offset=1, a=v)[0]

n = 1
def early(a=n):
    return a + n
n = 10
def outer(f):
    def inner(a):
        return f(f(a))
    return inner
y = early() + outer(lambda a, p=2: a ** p)(v)

def factorial(n):
    return 1 if n < 2 else n * factorial(n - 1)
y = factorial(10)

y = 0
for i in range(10, 0, -2):
    if i == 8: continue
    for j in (1, 2.5):
        y = y + v * i * j  # a comment
    if not i > 4 and True:
        break
y += i

parts = []
alias = parts
for index, (row, gain) in enumerate(zip(m, reversed(range(3))), 1):
    parts.append(row * gain + index)
alias += [m[0]]
parts[0] += 1
pairs = zip(u, k)
y = stack(parts) + len(list(pairs)) + len(list(pairs))

for row in m.copy():
    y = row
assert y.shape == (7,), f"bad {y.shape}"; y = y + \\
    1

import numpy as xp, os.path as unused
import scipy.fft
from scipy import signal
from numpy.fft import (rfft as forward, irfft)
from numpy import convolve
from math import floor
y = irfft(forward(xp.cos(v))) + scipy.fft.dct(v) + signal.convolve(v, k, 'same') + convolve(k, v, 'same') + floor(2.5)

from numpy import *
from scipy.fft import dct
y = fft.fft(correlate(v, u)) + dct(v[:8])

abs, sum, __proto__, constructor, toString = 1, 2, 3, 4, 5
pi = type = match = 3
φ = ﬁ = 2
y = abs + sum + __proto__ + constructor + toString + pi + type + match + φ + fi`),
};
