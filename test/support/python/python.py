"""The Python end of python.ts: one JSON request a line on stdin, and one JSON reply a line on stdout."""
import base64
import contextlib
import json
import sys
import warnings

import numpy as np
import scipy


def decode(array):
    values = np.frombuffer(base64.b64decode(array["bytes"]), array["dtype"])
    if array["complex"]:
        # NumPy has no complex integers, so those become complex128.
        values = values.view(np.complex64) if values.dtype == np.float32 else values.astype(float).view(complex)
    return values.reshape(array["shape"]).copy()


def encode(value):
    array = np.asarray(value)
    is_complex = array.dtype.kind == "c"
    single = array.dtype in (np.float16, np.float32, np.complex64)
    values = array.astype(complex if is_complex else float).ravel().view(float)
    return {
        "bytes": base64.b64encode(values.astype(np.float32 if single else float).tobytes()).decode(),
        "single": single,
        "shape": array.shape,
        "complex": is_complex,
    }


def answer(request):
    names = {"np": np, "scipy": scipy} | {name: decode(array) for name, array in request["inputs"].items()}
    try:
        with contextlib.redirect_stdout(sys.stderr):
            exec(request["source"], names)
    except Exception as error:
        return {"error": f"{type(error).__name__}: {error}"}
    return {"arrays": {name: encode(names[name]) for name in request["outputs"]}}


warnings.simplefilter("ignore")
for line in sys.stdin:
    print(json.dumps(answer(json.loads(line))), flush=True)
