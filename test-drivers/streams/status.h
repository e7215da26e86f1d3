/* The statuses that CUDA and HIP number alike. Each driver checks the list against its header. */
#pragma once
#include "core/entry.h"

#define SHARED_STATUSES(X) \
    X(INVALID_VALUE, InvalidValue, 1) \
    X(OUT_OF_MEMORY, OutOfMemory, 2) \
    X(INVALID_DEVICE, InvalidDevice, 101) \
    X(INVALID_HANDLE, InvalidHandle, 400) \
    X(ILLEGAL_STATE, IllegalState, 401) \
    X(NOT_READY, NotReady, 600) \
    X(HOST_MEMORY_NOT_REGISTERED, HostMemoryNotRegistered, 713) \
    X(NOT_SUPPORTED, NotSupported, 801) \
    X(STREAM_CAPTURE_UNSUPPORTED, StreamCaptureUnsupported, 900) \
    X(STREAM_CAPTURE_INVALIDATED, StreamCaptureInvalidated, 901) \
    X(STREAM_CAPTURE_MERGE, StreamCaptureMerge, 902) \
    X(STREAM_CAPTURE_UNMATCHED, StreamCaptureUnmatched, 903) \
    X(STREAM_CAPTURE_UNJOINED, StreamCaptureUnjoined, 904) \
    X(STREAM_CAPTURE_ISOLATION, StreamCaptureIsolation, 905) \
    X(STREAM_CAPTURE_IMPLICIT, StreamCaptureImplicit, 906) \
    X(CAPTURED_EVENT, CapturedEvent, 907) \
    X(STREAM_CAPTURE_WRONG_THREAD, StreamCaptureWrongThread, 908)

#define DECLARE_STATUS(name, hip_name, number) STATUS_##name = number,
enum { STATUS_OK, SHARED_STATUSES(DECLARE_STATUS) };

#define BAD_ARGUMENT STATUS_INVALID_VALUE
