"""Times real OpenCL programs on several platforms, side by side, and prints ratios.

A platform is NAME=ICD[,VAR=VALUE...], where ICD is a folder of .icd files. The first is the
subject. Each program runs three times on each, from an empty cache. `kernels` is its kernels'
summed time in the better of the two later runs. `first` is the whole process's time in the first.
A ratio is the fastest peer's time over the subject's. The subject's result must agree with the
first peer's; another peer whose result does not is left out.
"""
import argparse
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import workloads
from clients import Array

RUNS = 3
TIMEOUT_SECONDS = 300
MEASURES = ("kernels", "first")


@dataclass
class Platform:
    name: str
    icd: Path
    settings: dict[str, str]


@dataclass
class Outcome:
    seconds: dict[str, float]  # by measure
    kernel_seconds: dict[str, float]
    result: Array


def platform(text: str) -> Platform:
    name, rest = text.split("=", 1)
    icd, *settings = rest.split(",")
    return Platform(name, Path(icd).resolve(), dict(each.split("=", 1) for each in settings))


def environment(on: Platform, meter: Path, folder: Path) -> dict[str, str]:
    # A peer in a prefix of its own needs the C++ libraries that were installed beside it.
    names = ("libstdc++.so.6", "libtbb.so.12") if on.icd.name == "vendors" else ()
    beside = [(on.icd / "../../../lib" / name).resolve() for name in names]
    preload = [path for path in beside if path.exists()] + [meter]
    return {**os.environ, "OCL_ICD_VENDORS": str(on.icd), "XDG_CACHE_HOME": str(folder),
            "MANYCL_CACHE_DIR": str(folder / "manycl"), "METER": str(meter),
            "METER_OUT": str(folder / "sums"), "LD_PRELOAD": " ".join(map(str, preload)),
            "OPENBLAS_NUM_THREADS": "1", **on.settings}


def run_once(workload: str, on: Platform, meter: Path, folder: Path) -> Outcome:
    (folder / "sums").write_text("")
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-B", workloads.__file__, workload, folder / "result.npy"],
        env=environment(on, meter, folder), capture_output=True, text=True, errors="replace",
        timeout=TIMEOUT_SECONDS)
    wall = time.perf_counter() - start
    rows = [line.split() for line in (folder / "sums").read_text().splitlines()]
    failures = sum(int(row[2]) for row in rows)
    if done.returncode or not rows or failures:
        raise subprocess.SubprocessError(f"status {done.returncode}, {len(rows)} kernels, "
                                         f"{failures} failed launches: {done.stderr[-200:]}")
    kernels = {row[0]: float(row[1]) for row in rows}
    return Outcome({"kernels": sum(kernels.values()), "first": wall}, kernels,
                   np.load(folder / "result.npy"))


def measure(workload: str, on: Platform, meter: Path) -> Outcome | None:
    # A platform's compiler may still be writing to its cache.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        try:
            first, *later = (run_once(workload, on, meter, Path(folder)) for _ in range(RUNS))
        except subprocess.SubprocessError as error:
            print(f"{workload} on {on.name}: {error}", file=sys.stderr)
            return None
    best = min(later, key=lambda outcome: outcome.seconds["kernels"])
    best.seconds["first"] = first.seconds["first"]
    return best


def agree(ours: Array, theirs: Array) -> bool:
    """Rounding may move a pixel by 2, and one in 500 further, as at a threshold."""
    if ours.shape != theirs.shape:
        return False
    gap = abs(ours.astype(float) - theirs)
    if ours.dtype == np.uint8:
        return bool((gap > 2).mean() < 0.002)
    return bool((gap <= (1e-3 * abs(theirs).max() if ours.dtype.kind == "f" else 0)).all())


def right_outcomes(workload: str, platforms: list[Platform], meter: Path) -> list[Outcome | None]:
    outcomes = [measure(workload, on, meter) for on in platforms]
    reference = outcomes[1]
    return [outcome if outcome and reference and agree(outcome.result, reference.result) else None
            for outcome in outcomes]


def ratio(outcomes: list[Outcome | None], key: str) -> float:
    subject, *peers = outcomes
    if not subject:
        return math.nan
    return min(peer.seconds[key] for peer in peers if peer) / subject.seconds[key]


def print_row(workload: str, outcomes: list[Outcome | None], with_kernels: bool) -> None:
    line = f"{workload:20}"
    for key in MEASURES:
        line += "".join(f"{each.seconds[key]:9.3f}" if each else "   failed" for each in outcomes)
        line += f"{ratio(outcomes, key):9.2f}"
    print(line, flush=True)
    for kernel in outcomes[0].kernel_seconds if with_kernels and outcomes[0] else ():
        times = (each.kernel_seconds.get(kernel, math.nan) if each else math.nan
                 for each in outcomes)
        print(f"  {kernel[:18]:18}" + "".join(f"{seconds:9.3f}" for seconds in times))


def print_summary(ratios: dict[str, dict[str, float]]) -> None:
    kernels, first = (statistics.geometric_mean(row[key] for row in ratios.values())
                      for key in MEASURES)
    worst = min(ratios, key=lambda workload: ratios[workload]["kernels"])
    print(f"kernels: geometric mean {kernels:.2f}, worst {ratios[worst]['kernels']:.2f} ({worst}); "
          f"first run: geometric mean {first:.2f}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("platforms", nargs="+", type=platform)
    parser.add_argument("--meter", type=Path, required=True, help="the library made from meter.c")
    parser.add_argument("--only", default="", help="workloads whose names hold one of these words")
    parser.add_argument("--kernels", action="store_true", help="also print each kernel's time")
    options = parser.parse_intermixed_args()
    names = [name for name in workloads.WORKLOADS
             if any(word in name for word in options.only.split(","))]
    if len(options.platforms) < 2 or not names:
        parser.error("a subject, a peer and at least one workload are needed")

    heads = "".join(f"{on.name:>9}" for on in options.platforms) + "    ratio"
    print(f"{'seconds':20}{'kernels:':<{len(heads)}}first:\n{'':20}{heads}{heads}")
    ratios = {}
    for name in names:
        outcomes = right_outcomes(name, options.platforms, options.meter.resolve())
        print_row(name, outcomes, options.kernels)
        if outcomes[0]:
            ratios[name] = {key: ratio(outcomes, key) for key in MEASURES}
    if ratios:
        print_summary(ratios)
    wrong = [name for name in names if name not in ratios]
    print("wrong or failed:", ", ".join(wrong) or "none")
    return int(bool(wrong))


if __name__ == "__main__":
    sys.exit(main())
