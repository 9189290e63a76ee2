"""Arrays of made-up frameworks on the fake driver, which computes nothing and only records launches."""

import ctypes
import json
import os
from ctypes import (
    CFUNCTYPE,
    POINTER,
    byref,
    c_int,
    c_int32,
    c_int64,
    c_size_t,
    c_uint8,
    c_uint16,
    c_uint32,
    c_uint64,
    c_void_p,
)
from types import SimpleNamespace

import numpy
from harness import Case

DRIVER = ctypes.CDLL("libcuda.so.1")
RECORDS = ctypes.CDLL(os.environ["FAKE_RECORDS"])
RECORDS.take_records.restype = ctypes.c_char_p
CPU, CUDA = 1, 2
CODES = {"i": 0, "u": 1, "f": 2, "c": 5, "b": 6}

new_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, c_void_p, ctypes.c_char_p, c_void_p)(("PyCapsule_New", ctypes.pythonapi))


def driver_call(name, version, *args):
    address = c_void_p()
    DRIVER.cuGetProcAddress_v2(name.encode(), byref(address), version, c_uint64(0), None)
    assert CFUNCTYPE(c_int)(address.value)(*args) == 0, name


def on_device(device, name, version, *args):
    """Returns what the function gives through its first parameter."""
    context, result = c_void_p(), c_void_p()
    driver_call("cuInit", 2000, 0)
    driver_call("cuDevicePrimaryCtxRetain", 7000, byref(context), device)
    driver_call("cuCtxPushCurrent", 4000, context)
    driver_call(name, version, byref(result), *args)
    driver_call("cuCtxPopCurrent", 4000, byref(context))
    return result.value


def new_stream(device=0):
    return on_device(device, "cuStreamCreate", 2000, 1)


def allocate(size, device=0):
    return on_device(device, "cuMemAlloc", 3020, c_size_t(size))


class Tensor(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("device_type", c_int32), ("device", c_int32), ("ndim", c_int32), ("code", c_uint8),
                ("bits", c_uint8), ("lanes", c_uint16), ("shape", POINTER(c_int64)), ("strides", POINTER(c_int64)),
                ("byte_offset", c_uint64))


class Owned(ctypes.Structure):
    _fields_ = (("major", c_uint32), ("minor", c_uint32), ("owner", c_void_p), ("release", CFUNCTYPE(None, c_void_p)),
                ("flags", c_uint64), ("tensor", Tensor))


class Array:
    """It has only `__dlpack__`, as JAX's arrays do."""

    def __init__(self, dtype="float32", shape=(64,), *, strides=None, device=0, place=CUDA, flags=0, offset=0, address=None):
        dtype = numpy.dtype(dtype)
        self.address = allocate(4096, device) if address is None else address
        self.sides = [None if it is None else (c_int64 * len(it))(*it) for it in (shape, strides)]
        self.owned = Owned(1, 1, flags=flags, tensor=Tensor(
            self.address, place, device, len(shape), CODES[dtype.kind], 8 * dtype.itemsize, 1, *self.sides, offset))
        self.asked_for = []

    def __dlpack_device__(self):
        return self.owned.tensor.device_type, self.owned.tensor.device

    def __dlpack__(self, *, stream=None, max_version=None):
        self.asked_for.append(stream)
        return new_capsule(ctypes.addressof(self.owned), b"dltensor_versioned", None)


class OldArray(Array):
    def __dlpack__(self, stream=None):
        return new_capsule(ctypes.addressof(self.owned.tensor), b"dltensor", None)


def framework():
    """A new class of arrays with DLPack's C exchange API. Its `streams` are the current ones, by device."""
    class Exchanged(Array):
        streams = {}  # noqa: RUF012
        shared = 0

    @CFUNCTYPE(None, c_void_p)
    def release(_):
        Exchanged.shared -= 1

    @CFUNCTYPE(c_int, ctypes.py_object, POINTER(c_void_p))
    def share(array, result):
        Exchanged.shared += 1
        array.owned.release = release
        result[0] = ctypes.addressof(array.owned)
        return 0

    @CFUNCTYPE(c_int, c_int32, c_int32, POINTER(c_void_p))
    def current_stream(_, device, result):
        result[0] = Exchanged.streams.get(device)
        return 0

    table = (c_void_p * 7)(1, None, None, ctypes.cast(share, c_void_p), None, None, ctypes.cast(current_stream, c_void_p))
    Exchanged.kept = release, share, current_stream, table
    Exchanged.__dlpack_c_exchange_api__ = new_capsule(ctypes.addressof(table), b"dlpack_exchange_api", None)
    return Exchanged


class FakeCase(Case):
    def setUp(self):
        super().setUp()
        self.Tensor = framework()
        self.take()

    def take(self):
        records = json.loads(RECORDS.take_records(), object_hook=lambda members: SimpleNamespace(**members))
        self.assertEqual(records.misuses, [])
        for launch in records.launches:
            launch.params = [bytes(param) for param in launch.params]
        return records

    def launched(self):
        """The one launch since the last look."""
        (launch,) = self.take().launches
        return launch
