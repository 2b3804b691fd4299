"""Real programs at ordinary sizes. Their kernels are the clients' own.

    workloads.py NAME FILE    runs one, and saves a sample of its result
"""
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from clients import (PLAIN, RANDOM, ROW_MAJOR, Array, clblast, clfft, ffmpeg, on_device,
                     open_queue, opencv)


def scan() -> Array:
    from pyopencl import array, scan
    queue = open_queue()
    values = array.to_device(queue, RANDOM.integers(0, 16, 8_000_000, np.int32))
    kernel = scan.InclusiveScanKernel(queue.context, np.int32, "a+b", neutral="0")
    sums = array.empty_like(values)
    for _ in range(5):
        kernel(values, sums)
    return np.asarray(sums.get())


def sort() -> Array:
    from pyopencl import algorithm, array
    queue = open_queue()
    kernel = algorithm.RadixSort(queue.context, "int *keys", key_expr="keys[i]",
                                 sort_arg_names=["keys"])
    keys = array.to_device(queue, RANDOM.integers(0, 1 << 30, 1_000_000, np.int32))
    return np.asarray(kernel(keys, key_bits=30)[0][0].get())


def reduce() -> Array:
    from pyopencl import array
    values = on_device(open_queue(), 8_000_000)
    return np.array([array.dot(values, values).get() * array.max(values).get() for _ in range(10)])


def philox() -> Array:
    """The stream depends on the device's compute units, so only its spread is compared."""
    from pyopencl import array, clrandom
    queue = open_queue()
    generator = clrandom.PhiloxGenerator(queue.context, seed=1)
    values = array.empty(queue, 8_000_000, np.float32)
    for _ in range(3):
        generator.fill_uniform(values)
        generator.fill_normal(values)
    return np.array([round(float(values.get().std()), 2)])


def gemm(routine: str, repeats: int, device_type: str = "cpu", n: int = 1024) -> Array:
    return clblast(routine, [n * n] * 3, lambda a, b, c: (
        ROW_MAJOR, PLAIN, PLAIN, n, n, n, 1.0, a, 0, n, b, 0, n, 0.0, c, 0, n),
        repeats, device_type)


def gemv(repeats: int, n: int = 4096) -> Array:
    return clblast("Sgemv", [n * n, n, n], lambda a, x, y: (
        ROW_MAJOR, PLAIN, n, n, 1.0, a, 0, n, x, 0, 1, 0.0, y, 0, 1), repeats)


def warp(cv: Any, source: Any) -> Any:
    return cv.warpAffine(source, cv.getRotationMatrix2D((960, 540), 17, 1.1), (1920, 1080))


WORKLOADS: dict[str, Callable[[], Array]] = {
    "clblast-sgemm": lambda: gemm("Sgemm", 4),
    "clblast-sgemm-gpu": lambda: gemm("Sgemm", 2, "gpu"),
    "clblast-dgemm": lambda: gemm("Dgemm", 2),
    "clblast-sgemv": lambda: gemv(20),
    "clfft-1d": lambda: clfft([4096], 512, 10),
    "clfft-2d": lambda: clfft([1024, 1024], 1, 10),
    "pyopencl-scan": scan,
    "pyopencl-sort": sort,
    "pyopencl-reduce": reduce,
    "pyopencl-philox": philox,
    "ffmpeg-unsharp": lambda: ffmpeg("unsharp_opencl", 3),
    "ffmpeg-avgblur": lambda: ffmpeg("avgblur_opencl=3", 5),
    "ffmpeg-sobel": lambda: ffmpeg("sobel_opencl", 5),
    "ffmpeg-nlmeans": lambda: ffmpeg("nlmeans_opencl=p=3:r=3", 1),
    "opencv-gaussian": lambda: opencv(lambda cv, x: cv.GaussianBlur(x, (9, 9), 2), 5),
    "opencv-resize": lambda: opencv(lambda cv, x: cv.resize(x, (2560, 1440)), 10),
    "opencv-warp": lambda: opencv(warp, 10),
    "opencv-canny": lambda: opencv(lambda cv, x: cv.Canny(x, 40, 120), 10, is_grey=True),
    "opencv-hsv": lambda: opencv(lambda cv, x: cv.cvtColor(x, cv.COLOR_BGR2HSV), 20),
    "opencv-bilateral": lambda: opencv(lambda cv, x: cv.bilateralFilter(x, 9, 40, 3), 3, True),
}

if __name__ == "__main__":
    np.save(sys.argv[2], WORKLOADS[sys.argv[1]]().ravel()[::7])
