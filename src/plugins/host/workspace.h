// The memory in which one block runs: its shared memory, and the frames in which vector code keeps each warp's state.
#pragma once

#include <cstddef>
#include <cstdint>

namespace pka::host {

class Workspace {
 public:
  // Reserves address space only, so just the pages that the running kernels use become resident. Throws
  // PKA_ERROR_OUT_OF_MEMORY.
  explicit Workspace(std::uint64_t bytes);
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  [[nodiscard]] std::uint64_t size() const { return bytes_; }
  // The values of the HostCall fields with these names.
  [[nodiscard]] std::byte* shared() const;
  [[nodiscard]] std::byte* frames() const;

 private:
  const std::uint64_t bytes_;
  std::byte* mapping_;
};

// The size of a workspace that has room for so many bytes of frames.
std::uint64_t workspaceBytesFor(std::uint64_t frameBytes);

}  // namespace pka::host
