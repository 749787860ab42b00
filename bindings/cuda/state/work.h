// The four kinds of work that a stream takes.
#pragma once

#include <pka/dialect/vectors.h>
#include <pka/runtime/copies.h>

#include "state/graph.h"
#include "state/program.h"
#include "state/stream.h"

namespace pka::cudart {

pkaLaunchConfig_t launchConfig(const dim3& grid, const dim3& block, std::size_t sharedBytes);
// `arguments` has the address of each argument's value.
void launch(const void* stub, const pkaLaunchConfig_t& config, void* const* arguments, Stream& stream);

// Which of CUDA's two forms of a call this is. The synchronous one does not always wait, and the other sometimes does.
enum class Form : std::uint8_t { Synchronous, Asynchronous };

// A box's place: `position` is in bytes, rows and slices.
pkaRegion_t regionOf(const cudaPitchedPtr& memory, const cudaPos& position, const cudaExtent& extent,
                     cudaError_t ifTooNarrow);
pkaCopyDesc_t describeCopy(const cudaMemcpy3DParms& box);

// The regions of `box` are given by pointer. Returns whether the copy has brought data to the host and waited for it.
bool copy(pkaCopyDesc_t box, cudaMemcpyKind kind, Form form, Stream& stream);
void fill(pkaFillDesc_t box, Form form, Stream& stream);

// Calls `function` on another thread, in the stream's order. It must not call the runtime.
void callOnHost(cudaHostFn_t function, void* data, Stream& stream);
// Like `callOnHost`, but the callback is told if the device is lost, and is called even then.
void callBack(cudaStreamCallback_t callback, cudaStream_t handle, void* data, Stream& stream);

// The same work, checked and kept for a graph's node.
Work launchWork(const void* stub, const pkaLaunchConfig_t& config, void* const* arguments, Device& device);
Work copyWork(pkaCopyDesc_t box, cudaMemcpyKind kind, Device& device);
Work fillWork(pkaFillDesc_t box, Device& device);
Work hostWork(cudaHostFn_t function, void* data);

constinit inline thread_local bool isInHostFunction = false;

}  // namespace pka::cudart
