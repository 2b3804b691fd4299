"""Ways to drive Debian's OpenCL clients. Each gives an array, to be compared across platforms.

A client is imported only by the workloads that use it, since loading it counts in a first run.
"""
import ctypes
import functools
import os
import subprocess
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]

RANDOM = np.random.default_rng(1)
ROW_MAJOR, PLAIN = ctypes.c_int(101), ctypes.c_int(111)
CLFFT_OUT_OF_PLACE, CLFFT_FORWARD = 2, -1


def picture(width: int, height: int) -> Array:
    """Coloured blocks and ripples with some noise, three bytes to a pixel."""
    y, x = np.ogrid[:height, :width]
    colours = RANDOM.integers(30, 200, (height // 40 + 1, width // 40 + 1, 3), np.uint8)
    blocks = colours[y // 40, x // 40]
    ripples = (x * y // 997 % 32).astype(np.uint8)[..., None]
    return np.asarray(blocks + ripples + RANDOM.integers(0, 8, blocks.shape, np.uint8))


@functools.cache
def open_context() -> Any:
    """Kept for the whole run: on Intel's runtime a queue does not keep its context alive."""
    import pyopencl as cl
    os.environ.setdefault("METER_TYPE", "cpu")
    return cl.Context(cl.get_platforms()[0].get_devices()[:1])


def open_queue() -> Any:
    import pyopencl as cl
    return cl.CommandQueue(open_context())


def on_device(queue: Any, count: int, kind: Any = np.float32) -> Any:
    from pyopencl import array
    return array.to_device(queue, RANDOM.random(count, kind) - kind(0.5))


def handle_of(thing: Any) -> ctypes.c_void_p:
    return ctypes.c_void_p(thing.int_ptr)


def require_success(status: int) -> None:
    if status != 0:
        raise RuntimeError(f"the client returned {status}")


def ffmpeg(filters: str, frames: int) -> Array:
    command = ("ffmpeg -v error -init_hw_device opencl=d:0.0 -filter_hw_device d "
               "-f rawvideo -pix_fmt rgb24 -s 1280x720 -i - "
               f"-vf format=yuv420p,hwupload,{filters},hwdownload,format=yuv420p -f rawvideo -")
    made = subprocess.run(command.split(), input=picture(1280, 720).tobytes() * frames,
                          stdout=subprocess.PIPE, check=True)
    return np.frombuffer(made.stdout, np.uint8)


def opencv(operation: Callable[[Any, Any], Any], repeats: int, is_grey: bool = False) -> Array:
    """`operation` gets the module and a picture. OpenCV must not fall back to the host."""
    os.environ.update(OPENCV_OPENCL_RUNTIME=os.environ["METER"], OPENCV_OPENCL_RAISE_ERROR="1",
                      OPENCV_OPENCL_ABORT_ON_BUILD_ERROR="1")
    import cv2
    cv2.setNumThreads(1)
    colour = picture(1920, 1080)
    source = cv2.UMat(np.ascontiguousarray(colour[:, :, 1]) if is_grey else colour)
    for _ in range(repeats):
        result = operation(cv2, source)
        cv2.ocl.finish()
    return np.asarray(result.get())


def clblast(routine: str, sizes: list[int], arguments: Callable[..., Sequence[Any]], repeats: int,
            device_type: str = "cpu") -> Array:
    """`arguments` makes the routine's from an array of each size. The last array is the result."""
    os.environ["METER_TYPE"] = device_type
    queue, is_double = open_queue(), routine[0] == "D"
    arrays = [on_device(queue, size, np.float64 if is_double else np.float32) for size in sizes]

    def to_c(argument: Any) -> Any:
        if isinstance(argument, int):
            return ctypes.c_size_t(argument)
        if isinstance(argument, float):
            return ctypes.c_double(argument) if is_double else ctypes.c_float(argument)
        return handle_of(argument.data) if hasattr(argument, "data") else argument

    values = [to_c(argument) for argument in arguments(*arrays)]
    call = getattr(ctypes.CDLL("libclblast.so.1"), "CLBlast" + routine)
    for _ in range(repeats):
        require_success(call(*values, ctypes.byref(handle_of(queue)), None))
        queue.finish()
    return np.asarray(arrays[-1].get())


def clfft(lengths: list[int], batch: int, repeats: int) -> Array:
    # clFFT mixes pointer types, which Intel's compiler refuses.
    prefix = '#pragma clang diagnostic ignored "-Wincompatible-pointer-types"\n'
    os.environ.update(METER_TYPE="gpu", METER_PREFIX=prefix)
    queue, library, plan = open_queue(), ctypes.CDLL("libclFFT.so.2"), ctypes.c_size_t()
    source, result = (on_device(queue, 2 * int(np.prod(lengths)) * batch) for _ in range(2))
    require_success(library.clfftSetup(None))
    require_success(library.clfftCreateDefaultPlan(
        ctypes.byref(plan), handle_of(queue.context), len(lengths),
        (ctypes.c_size_t * len(lengths))(*lengths)))
    library.clfftSetResultLocation(plan, CLFFT_OUT_OF_PLACE)
    library.clfftSetPlanBatchSize(plan, ctypes.c_size_t(batch))
    for _ in range(repeats):
        require_success(library.clfftEnqueueTransform(
            plan, CLFFT_FORWARD, 1, ctypes.byref(handle_of(queue)), 0, None, None,
            ctypes.byref(handle_of(source.data)), ctypes.byref(handle_of(result.data)), None))
        queue.finish()
    values = np.asarray(result.get())
    library.clfftTeardown()
    return values
