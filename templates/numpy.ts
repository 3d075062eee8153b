/** The functions of NumPy that are a few lines of the pipeline language. A name that starts with _ is private. */

const WINDOWS = /* python */ `
def hanning(M):
    return get_window("hann_symmetric", M)

def hamming(M):
    return get_window("hamming_symmetric", M)

def blackman(M):
    return get_window("blackman_symmetric", M)

def bartlett(M):
    return get_window("bartlett_symmetric", M)

def kaiser(M, beta):
    return get_window(("kaiser_symmetric", beta), M)
`;

const POINTWISE = /* python */ `
def tan(x):
    return sin(x) / cos(x)

def cosh(x):
    return (exp(x) + exp(-asarray(x))) / 2

def sinh(x):
    # The difference of two exponentials would cancel near zero.
    return tanh(x) * cosh(x)

def arctan(x):
    return arctan2(x, 1)

def _reals(x):
    if iscomplexobj(x):
        raise ValueError("x must be real. Pass x.real.")
    # The sign refuses truth values, for which NumPy would compute in float16.
    return +asarray(x)

def _other_leg(x):
    return sqrt((1 - x) * (1 + x))

def arcsin(x):
    return arctan2(x, _other_leg(_reals(x)))

def arccos(x):
    return arctan2(_other_leg(_reals(x)), x)

def sinc(x):
    turn = pi * asarray(x)
    return where(turn == 0, 1.0, sin(turn) / turn)

def deg2rad(x):
    return _reals(x) * (pi / 180)

def rad2deg(x):
    return _reals(x) * (180 / pi)

def mod(x1, x2):
    return asarray(x1) % x2

def isnan(x):
    return asarray(x) != x

def isfinite(x):
    return (np.abs(real(x)) < inf) & (np.abs(imag(x)) < inf)

def logical_and(x1, x2):
    return asarray(x1, bool) & asarray(x2, bool)

def logical_or(x1, x2):
    return asarray(x1, bool) | asarray(x2, bool)

def logical_not(x):
    return ~asarray(x, bool)
`;

const REDUCTIONS = /* python */ `
def var(a, axis=None, *, ddof=0, keepdims=False):
    a = asarray(a)
    squares = abs(a - mean(a, axis, keepdims=True)) ** 2
    if ddof == 0:
        return mean(squares, axis, keepdims=keepdims)
    axes = range(a.ndim) if axis is None else axis if isinstance(axis, tuple) else [axis]
    count = prod([float(a.shape[each]) for each in axes])
    return np.sum(squares, axis, keepdims=keepdims) / maximum(count - ddof, 0)

def std(a, axis=None, *, ddof=0, keepdims=False):
    return sqrt(var(a, axis, ddof=ddof, keepdims=keepdims))

def dot(a, b):
    a, b = asarray(a), asarray(b)
    if b.ndim > 2:
        raise ValueError("b has more than two axes. Write this product with einsum.")
    return a * b if a.ndim == 0 or b.ndim == 0 else a @ b

def outer(a, b):
    return ravel(a)[:, None] * ravel(b)

def diff(a, n=1, axis=-1):
    if n < 0:
        raise ValueError("n cannot be negative.")
    a = moveaxis(a, _integer(axis), -1)
    for order in range(n):
        a = a[..., 1:] - a[..., :-1]
    return moveaxis(a, -1, axis)

def unravel_index(indices, shape):
    coordinates = []
    for size in reversed(shape):
        coordinates.append(indices % size)
        indices = indices // size
    return tuple(reversed(coordinates))
`;

const ARRAYS = /* python */ `
def empty(shape, dtype=None):
    return zeros(shape, dtype)

def empty_like(prototype, dtype=None):
    return zeros_like(prototype, dtype)

def eye(N, M=None, k=0, dtype=float):
    return (arange(_integer(N))[:, None] + _integer(k) == arange(_integer(N if M is None else M))).astype(dtype)

def logspace(start, stop, num=50, endpoint=True, base=10.0):
    return float(base) ** linspace(start, stop, num, endpoint)

def geomspace(start, stop, num=50, endpoint=True):
    if float(start) * float(stop) <= 0:
        raise ValueError("start and stop must both be positive, or both negative.")
    return start * (stop / start) ** linspace(0, 1, num, endpoint)

def flipud(m):
    return flip(m, 0)

def fliplr(m):
    return flip(m, 1)

def _at_least(a, rank):
    return asarray(a)[(None,) * (rank - ndim(a)) + (...,)]

def hstack(tup):
    arrays = [_at_least(a, 1) for a in tup]
    return concatenate(arrays, 0 if arrays[0].ndim == 1 else 1)

def vstack(tup):
    return concatenate([_at_least(a, 2) for a in tup])

def append(arr, values, axis=None):
    return concatenate([arr, values], axis)

def _copies(a, count, axis, place):
    # With the copies as a new axis: before the last if place is -2, and after it if place is -1.
    spread = expand_dims(moveaxis(a, _integer(axis), -1), place)
    shape = list(spread.shape)
    shape[place] = count
    return moveaxis(broadcast_to(spread, shape).reshape(shape[:-2] + [-1]), -1, axis).copy()

def repeat(a, repeats, axis=None):
    return _copies(ravel(a), repeats, 0, -1) if axis is None else _copies(a, repeats, axis, -1)

def tile(A, reps):
    reps = [reps] if ndim(reps) == 0 else reps
    A = _at_least(A, len(reps))
    for axis in range(-len(reps), 0):
        A = _copies(A, reps[axis], axis, -2)
    return A
`;

export const NUMPY_LIBRARY = [WINDOWS, POINTWISE, REDUCTIONS, ARRAYS].join("");

export const LINALG_LIBRARY = /* python */ `
def norm(x, ord=None, axis=None, keepdims=False):
    if ord is not None:
        raise ValueError("Only the default norm is supported. Write another with abs, sum and max.")
    return sqrt(np.sum(np.abs(asarray(x) * 1.0) ** 2, axis, keepdims=keepdims))
`;
