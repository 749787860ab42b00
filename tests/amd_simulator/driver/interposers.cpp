// The functions of libc and libdrm through which AMD's runtime reaches the kernel driver. LD_PRELOAD puts these first.
#undef _FORTIFY_SOURCE  // which would define open() in the header

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdarg>
#include <cstdio>

#include "amd_simulator/driver/ioctls.h"
#include "amd_simulator/driver/topology.h"
#include "amd_simulator/machine.h"

#pragma GCC visibility push(default)
#include <libdrm/amdgpu.h>
#include <xf86drm.h>
#pragma GCC visibility pop

using namespace pka::amd_simulator;

// What libdrm's handle points to.
struct amdgpu_device {
  int file;
};

namespace {

// For each open file, the minor number of the render node that it stands for, or kKfd, or 0.
constexpr u32 kKfd = 1;
std::array<std::atomic<u32>, 4096> deviceFiles;

u32 deviceOf(int file) { return static_cast<size_t>(file) < deviceFiles.size() ? deviceFiles[file].load() : 0; }

int openDevice(u32 device) {
  const int file = memfd_create("simulated AMD GPU", MFD_CLOEXEC);
  if (file >= 0) deviceFiles.at(file) = device;
  return file;
}

template <typename Function>
Function* original(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

FILE* fopen(const char* path, const char* mode) {
  const std::string_view name = path;
  if (!name.starts_with(kTopologyFolder)) return original<FILE*(const char*, const char*)>("fopen")(path, mode);
  const std::string* text = topologyFile(name.substr(kTopologyFolder.size()));
  if (text != nullptr) return fmemopen(const_cast<char*>(text->data()), text->size(), "r");
  errno = ENOENT;
  return nullptr;
}

DIR* opendir(const char* path) {
  const bool nodes = path == std::string(kTopologyFolder) + "nodes";
  return original<DIR*(const char*)>("opendir")(nodes ? nodesFolder().c_str() : path);
}

int open(const char* path, int flags, ...) {
  constexpr std::string_view kRenderNode = "/dev/dri/renderD";
  const std::string_view name = path;
  if (name == "/dev/kfd") return openDevice(kKfd);
  if (name.starts_with(kRenderNode)) return openDevice(std::stoi(path + kRenderNode.size()));
  va_list rest;
  va_start(rest, flags);
  const mode_t mode = va_arg(rest, mode_t);
  va_end(rest);
  return openat(AT_FDCWD, path, flags, mode);
}

int close(int file) {
  if (deviceOf(file) != 0) deviceFiles[file] = 0;
  return static_cast<int>(syscall(SYS_close, file));
}

int ioctl(int file, unsigned long request, ...) noexcept {
  va_list rest;
  va_start(rest, request);
  void* arguments = va_arg(rest, void*);
  va_end(rest);
  if (deviceOf(file) == 0) return static_cast<int>(syscall(SYS_ioctl, file, request, arguments));
  const int error = deviceOf(file) == kKfd ? driverCall(request, arguments) : EINVAL;
  if (error == 0) return 0;
  errno = error;
  return -1;
}

// Whatever is mapped from a device is ordinary memory, which the simulated GPU must be able to read and write.
void* mmap(void* address, size_t bytes, int protection, int flags, int file, off_t offset) noexcept {
  if ((flags & MAP_ANONYMOUS) == 0 && deviceOf(file) != 0) {
    protection = PROT_READ | PROT_WRITE;
    flags = (flags & MAP_FIXED) | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    file = -1;
    offset = 0;
  }
  return reinterpret_cast<void*>(syscall(SYS_mmap, address, bytes, protection, flags, file, offset));
}

int drmOpenRender(int minor) { return openDevice(minor); }
int drmClose(int file) { return close(file); }

int amdgpu_device_initialize(int file, uint32_t* major, uint32_t* minor, amdgpu_device_handle* device) {
  *major = 3;
  *minor = 57;
  *device = new amdgpu_device{openDevice(deviceOf(file))};
  return 0;
}

int amdgpu_device_deinitialize(amdgpu_device_handle device) {
  close(device->file);
  delete device;
  return 0;
}

int amdgpu_device_get_fd(amdgpu_device_handle device) { return device->file; }
const char* amdgpu_get_marketing_name(amdgpu_device_handle) { return "Simulated AMD GPU"; }

int amdgpu_query_gpu_info(amdgpu_device_handle device, amdgpu_gpu_info* info) {
  *info = {};
  info->family_id = gpus().at(deviceOf(device->file) - kFirstRenderNode).model.family;
  info->gpu_counter_freq = kRealTimeKilohertz;
  return 0;
}

}  // extern "C"
#pragma GCC visibility pop
