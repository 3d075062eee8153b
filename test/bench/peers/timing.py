"""What the peer scripts share: timing on the GPU, and the exchange with the benchmark."""

import json
import statistics
import sys
import time

import torch


def time_round(run, repeats, delay):
    start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    # The GPU spins while Python queues the round, so that Python's own time is left out.
    torch.cuda._sleep(int(delay * 2e9))
    queued = time.perf_counter()
    start.record()
    for _ in range(repeats):
        run()
    end.record()
    queued = time.perf_counter() - queued
    end.synchronize()
    return start.elapsed_time(end) * 1000 / repeats, queued


def microseconds(run, warmup_ms, rounds):
    run()
    torch.cuda.synchronize()
    warm = time.perf_counter() + warmup_ms / 1000
    _, queued = time_round(run, 20, 0)
    while time.perf_counter() < warm:
        _, queued = time_round(run, 20, 0)
    return statistics.median(time_round(run, 20, min(1.5 * queued, 0.02))[0] for _ in range(rounds))


def serve(measure):
    """Prints one line of JSON for each requested case: its name, with what `measure(case, time_of)` gives."""
    # Until the request comes, fftgen is being timed: leave the GPU alone.
    request = json.load(sys.stdin)
    torch.zeros(1, device="cuda")
    for case in request["cases"]:
        try:
            result = measure(case, lambda run: microseconds(run, request["warmupMs"], request["rounds"]))
        except Exception as error:  # One case's failure must not cost the others their figures.
            result = {"error": f"{type(error).__name__}: {error}"}
        print(json.dumps({"name": case["name"], **result}), flush=True)
        torch.backends.cuda.cufft_plan_cache.clear()
