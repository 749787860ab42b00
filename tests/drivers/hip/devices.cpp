// The stand-in libamdhip64: errors and devices.
#include "drivers/hip/front.h"

using namespace pka::stand_in;

namespace {

int attributeOf(hipDeviceAttribute_t attribute) {
  return lookUp({{hipDeviceAttributeMaxBlockDimX, kMaxBlock[0]},
                 {hipDeviceAttributeMaxBlockDimY, kMaxBlock[1]},
                 {hipDeviceAttributeMaxBlockDimZ, kMaxBlock[2]},
                 {hipDeviceAttributeMaxGridDimX, kMaxGrid[0]},
                 {hipDeviceAttributeMaxGridDimY, kMaxGrid[1]},
                 {hipDeviceAttributeMaxGridDimZ, kMaxGrid[2]},
                 {hipDeviceAttributeMaxThreadsPerBlock, kMaxThreadsPerBlock},
                 {hipDeviceAttributeMaxThreadsPerMultiProcessor, kMaxThreadsPerUnit},
                 {hipDeviceAttributeMultiprocessorCount, kComputeUnits},
                 {hipDeviceAttributeMaxSharedMemoryPerBlock, kHipTarget.maxSharedBytes},
                 {hipDeviceAttributeMaxPitch, kMaxPitch},
                 {hipDeviceAttributeWarpSize, 64},
                 {hipDeviceAttributeClockRate, 1'000'000},
                 {hipDeviceAttributeL2CacheSize, 1 << 20},
                 {hipDeviceAttributeManagedMemory, kRocm > 5 ? 1 : 0},
                 {hipDeviceAttributeCooperativeLaunch, 1},
                 {hipDeviceAttributeCanUseStreamWaitValue, 1}},
                attribute);
}

}  // namespace

extern "C" {

const char* hipGetErrorName(hipError_t error) {
  return error == hipErrorIllegalAddress ? "hipErrorIllegalAddress" : "hipError";
}

const char* hipGetErrorString(hipError_t /*error*/) { return "from the stand-in driver"; }

hipError_t hipGetLastError() { return std::exchange(lastError, hipSuccess); }

hipError_t hipGetDeviceCount(int* count) {
  return call(__func__, [&] { *count = kDeviceCount; });
}

hipError_t hipDeviceGet(hipDevice_t* device, int ordinal) {
  return call(__func__, [&] { *device = checkedDevice(ordinal); });
}

hipError_t hipDeviceGetName(char* name, int bytes, hipDevice_t device) {
  return call(__func__, [&] { writeName(name, bytes, kHipTarget, device); });
}

hipError_t hipDeviceGetUuid(hipUUID* uuid, hipDevice_t device) {
  return call(__func__, [&] { writeUuid(uuid->bytes, kHipTarget, device); });
}

hipError_t hipDeviceGetPCIBusId(char* address, int bytes, int device) {
  return call(__func__, [&] { writePciAddress(address, bytes, kHipTarget, device); });
}

hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int device) {
  return call(__func__, [&] { checkedDevice(device), *value = attributeOf(attribute); });
}

hipError_t hipDeviceTotalMem(size_t* bytes, hipDevice_t device) {
  return call(__func__, [&] { checkedDevice(device), *bytes = totalMemory(); });
}

hipError_t hipDeviceCanAccessPeer(int* can, int device, int peer) {
  return call(__func__, [&] { *can = areLinked(device, peer) ? 1 : 0; });
}

hipError_t hipDeviceEnablePeerAccess(int peer, unsigned flags) {
  return call(__func__, [&] { enablePeerAccess(current(), peer, flags); });
}

hipError_t hipGetDevice(int* device) {
  return call(__func__, [&] { *device = currentDevice; }, CallKind::ThreadState);
}

hipError_t hipSetDevice(int device) {
  return call(__func__, [&] { currentDevice = checkedDevice(device); }, CallKind::ThreadState);
}

hipError_t hipDeviceSynchronize() {
  return call(__func__, [&] { synchronizeContext(current()); });
}

}  // extern "C"
