/* A correct client: devices, contexts, memory and the controls. */
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fixture.h"

CORRECT(two_distinct_devices_are_described) {
    int count, major, version;
    char name[64], bus[2][16];
    CUuuid uuid[2];
    size_t total;
    const char *text;
    OK(cuDriverGetVersion(&version));
    OK(cuDeviceGetCount(&count));
    CHECK(version == 13000 && count == 2);
    for (int i = 0; i < count; i++) {
        CUdevice handle;
        OK(cuDeviceGet(&handle, i));
        OK(cuDeviceGetName(name, sizeof name, handle));
        OK(cuDeviceGetUuid(&uuid[i], handle));
        OK(cuDeviceGetPCIBusId(bus[i], sizeof bus[i], handle));
        OK(cuDeviceTotalMem(&total, handle));
        OK(cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, handle));
        CHECK(strstr(name, "test") && total == 1 << 30 && major == 9);
    }
    CHECK(strcmp(bus[0], bus[1]) && memcmp(&uuid[0], &uuid[1], sizeof *uuid));
    OK(cuGetErrorName(700, &text));
    CHECK(!strcmp(text, "CUDA_ERROR_ILLEGAL_ADDRESS"));
    OK(cuGetErrorString(2, &text));
    CHECK(!strcmp(text, "out of memory"));
    FAILS(INVALID_VALUE, cuGetErrorName(12345, &text));
}

static void expect_no_context(void) {
    CUcontext current = primary;
    OK(cuCtxGetCurrent(&current));
    CHECK(!current);
    OK(cuStreamGetCtx(stream, &current));
    CHECK(current == primary);
}

CORRECT(context_stacks_are_per_thread) {
    CUcontext made = push_new_context(), current;
    CUdevice ordinal;
    OK(cuCtxGetDevice(&ordinal));
    CHECK(ordinal == 1 && gamboa_test_context_depth() == 2);
    on_other_thread(expect_no_context);
    OK(cuCtxSetCurrent(NULL));
    OK(cuCtxSetCurrent(made));
    OK(cuCtxDestroy(made));
    OK(cuCtxGetCurrent(&current));
    CHECK(!current);
    OK(cuCtxSetCurrent(primary));
}

CORRECT(the_last_release_resets_a_primary_context) {
    CUcontext second;
    CUdeviceptr block;
    unsigned flags;
    int active;
    OK(cuDevicePrimaryCtxRetain(&second, 1));
    OK(cuCtxPushCurrent(second));
    OK(cuMemAlloc(&block, 8));
    OK(cuCtxPopCurrent(NULL));
    OK(cuDevicePrimaryCtxGetState(1, &flags, &active));
    CHECK(active);
    OK(cuDevicePrimaryCtxRelease(1));
    OK(cuDevicePrimaryCtxGetState(1, &flags, &active));
    CHECK(!active);
    FAILS(NOT_FOUND, cuMemGetAddressRange(NULL, NULL, block));
}

CORRECT(device_memory_is_hidden_poisoned_finite_and_never_reused) {
    EQUAL((int)0xa5a5a5a5, read_int(device));
    CHECK(!host_can_read(device) && host_can_read((CUdeviceptr)pinned));
    size_t available;
    CUdeviceptr all, again;
    OK(cuMemGetInfo(&available, NULL));
    OK(cuMemAlloc(&all, available));
    FAILS(OUT_OF_MEMORY, cuMemAlloc(&again, 1));
    FAILS(OUT_OF_MEMORY, cuMemAllocAsync(&again, SIZE_MAX, stream));
    OK(cuMemFree(all));
    OK(cuMemAlloc(&again, available));
    CHECK(again != all);
    OK(cuMemFree(again));
}

CORRECT(a_copy_within_one_allocation_hides_both_ends_again) {
    CUdeviceptr block;
    OK(cuMemAlloc(&block, 9 * BYTES));
    OK(cuMemsetD32Async(block + 8 * BYTES, 5, INTS, stream));
    OK(cuMemcpyDtoDAsync(block + BYTES, block + 8 * BYTES, BYTES, stream));
    OK(cuStreamSynchronize(stream));
    for (int page = 0; page < 9; page++) CHECK(!host_can_read(block + page * BYTES));
    EQUAL(5, read_int(block + 2 * BYTES - 4));
    OK(cuMemFree(block));
}

CORRECT(pointers_tell_what_they_are) {
    CUdeviceptr base, managed;
    size_t size;
    OK(cuMemGetAddressRange(&base, &size, device + 9));
    CHECK(base == device && size == BYTES);
    OK(cuMemAllocManaged(&managed, 8, CU_MEM_ATTACH_GLOBAL));
    *(int *)managed = 3;
    EQUAL(3, read_int(managed));

    CUcontext context;
    unsigned type, is_managed;
    CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_CONTEXT, CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                   CU_POINTER_ATTRIBUTE_IS_MANAGED};
    void *answers[] = {&context, &type, &is_managed};
    OK(cuPointerGetAttributes(3, asked, answers, managed));
    CHECK(context == primary && type == CU_MEMORYTYPE_DEVICE && is_managed);
    OK(cuMemFree(managed));
    OK(cuPointerGetAttributes(3, asked, answers, managed));
    CHECK(!context && !type && !is_managed);
    OK(cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, (CUdeviceptr)pinned));
    EQUAL(CU_MEMORYTYPE_HOST, type);
    FAILS(INVALID_VALUE, cuPointerGetAttribute(&type, asked[1], (CUdeviceptr)&type));
}

CORRECT(a_large_read_only_file_registers_only_with_the_flag) {
    const size_t size = 1 << 30;
    FILE *file = tmpfile();
    CHECK(file && !ftruncate(fileno(file), size));
    char *mapped = mmap(NULL, size, PROT_READ, MAP_SHARED, fileno(file), 0);
    unsigned flags = CU_MEMHOSTREGISTER_DEVICEMAP | CU_MEMHOSTREGISTER_READ_ONLY;
    FAILS(INVALID_VALUE, cuMemHostRegister(mapped, size, CU_MEMHOSTREGISTER_DEVICEMAP));
    OK(cuMemHostRegister(mapped, size, flags));
    FAILS(HOST_MEMORY_ALREADY_REGISTERED, cuMemHostRegister(mapped + BYTES, 1, flags));
    unsigned char resident;
    CHECK(!mincore(mapped + size / 2, 1, &resident) && !(resident & 1));
    CUdeviceptr address;
    OK(cuMemHostGetDevicePointer(&address, mapped + size - 4, 0));
    EQUAL(0, read_int(address));
    OK(cuMemHostUnregister(mapped));
}

CORRECT(pinned_memory_is_read_late_and_pageable_memory_at_once) {
    int pageable = pinned[0] = 1;
    OK(cuMemcpyHtoDAsync(device, pinned, 4, stream));
    OK(cuMemcpyHtoDAsync(device + 4, &pageable, 4, stream));
    gamboa_test_defer_pageable(1);
    OK(cuMemcpyHtoDAsync(device + 8, &pageable, 4, stream));
    gamboa_test_defer_pageable(0);
    pageable = pinned[0] = 2;
    CHECK(read_int(device) == 2 && read_int(device + 4) == 1 && read_int(device + 8) == 2);
}

CORRECT(blocking_calls_return_before_the_data_lands) {
    int value = 7, back[3];
    OK(cuMemcpyHtoD(device, &value, 4));
    OK(cuMemcpyDtoD(device + 4, device, 4));
    OK(cuMemsetD8(device + 8, 1, 4));
    EQUAL((int)0xa5a5a5a5, read_int(device));
    OK(cuMemcpyDtoH(back, device, sizeof back));
    CHECK(back[0] == 7 && back[1] == 7 && back[2] == 0x01010101);
}

CORRECT(copies_cross_devices) {
    CUdeviceptr remote;
    CUcontext made = push_new_context();
    OK(cuMemAlloc(&remote, 4));
    OK(cuCtxPopCurrent(NULL));
    OK(cuMemsetD32Async(device, 11, 1, stream));
    OK(cuMemcpyPeerAsync(remote, made, device, primary, 4, stream));
    OK(cuMemcpyAsync(device + 4, remote, 4, stream));
    EQUAL(11, read_int(device + 4));
    OK(cuCtxDestroy(made));
}

CORRECT(stream_ordered_memory_crosses_streams_behind_events) {
    CUdeviceptr block;
    OK(cuMemAllocAsync(&block, 4, other_stream));
    OK(cuEventRecord(event, other_stream));
    OK(cuStreamWaitEvent(stream, event, 0));
    OK(cuMemsetD32Async(block, 6, 1, stream));
    OK(cuMemcpyDtoDAsync(device, block, 4, stream));
    OK(cuMemFreeAsync(block, stream));
    EQUAL(6, read_int(device));
}

CORRECT(the_chosen_call_fails_once) {
    long before = gamboa_test_calls(NULL);
    gamboa_test_fail("cuStreamQuery", 1, CUDA_ERROR_UNKNOWN);
    OK(cuEventQuery(event));
    OK(cuStreamQuery(stream));
    CHECK(gamboa_test_failure_armed());
    FAILS(UNKNOWN, cuStreamQuery(stream));
    OK(cuStreamQuery(stream));
    CHECK(gamboa_test_calls("cuStreamQuery") == 3 && gamboa_test_calls(NULL) == before + 4);
    gamboa_test_fail(NULL, 0, CUDA_ERROR_UNKNOWN);
    gamboa_test_fail(NULL, 0, 0);
    OK(cuEventQuery(event));
}

CORRECT(a_sticky_failure_poisons_only_the_current_context) {
    CUdeviceptr block;
    CUcontext made = push_new_context();
    OK(cuMemAlloc(&block, 4));
    gamboa_test_hold(NULL);
    OK(cuMemsetD8(block, 0, 4));
    gamboa_test_fail(NULL, 0, CUDA_ERROR_ILLEGAL_ADDRESS);
    FAILS(ILLEGAL_ADDRESS, cuCtxSynchronize());
    FAILS(ILLEGAL_ADDRESS, cuCtxSynchronize());
    FAILS(ILLEGAL_ADDRESS, cuMemFree(block));
    OK(cuCtxDestroy(made));
}

CORRECT(corruption_survives_a_round_trip) {
    char sent[8] = {0}, back[8];
    gamboa_test_corrupt_copies(1);
    OK(cuMemcpyHtoD(device, sent, 8));
    OK(cuMemcpyDtoH(back, device, 8));
    CHECK(memcmp(sent, back, 8));
    gamboa_test_corrupt_copies(0);
    OK(cuMemcpyHtoD(device, sent, 8));
    OK(cuMemcpyDtoH(back, device, 8));
    CHECK(!memcmp(sent, back, 8));
}

CORRECT(violations_reach_the_log_file_and_are_cleared) {
    char path[] = BUILD "/check/log.XXXXXX", line[128], cut[6];
    FILE *log = fdopen(mkstemp(path), "r");
    setenv("GAMBOA_TEST_LOG", path, 1);
    FAILS(INVALID_VALUE, cuInit(1));
    unlink(path);
    CHECK(log && fgets(line, sizeof line, log) && !strncmp(line, "cuInit: ", 8));
    EQUAL(1, gamboa_test_violations(cut, sizeof cut));
    CHECK(!strcmp(cut, "cuIni"));
}
