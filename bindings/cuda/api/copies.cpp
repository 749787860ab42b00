// Copying and filling memory, and the program's variables.
#include "api/entry.h"

using namespace pka::cudart;

namespace {

void copyBox(const pkaRegion_t& to, const pkaRegion_t& from, const cudaExtent& extent, cudaMemcpyKind kind, Form form,
             cudaStream_t stream) {
  if (copy({0, 0, to, from, {extent.width, extent.height, extent.depth}}, kind, form, *streamOf(stream)))
    printUnreadError();
}

void copyBytes(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, Form form, cudaStream_t stream) {
  copyBox({nullptr, to}, {nullptr, from}, {bytes, 1, 1}, kind, form, stream);
}

void copyRows(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t rowBytes, size_t rows,
              cudaMemcpyKind kind, Form form, cudaStream_t stream) {
  const cudaExtent extent{rowBytes, rows, 1};
  copyBox(regionOf({to, toPitch}, {}, extent, cudaErrorInvalidPitchValue),
          regionOf({const_cast<void*>(from), fromPitch}, {}, extent, cudaErrorInvalidPitchValue), extent, kind, form,
          stream);
}

void copySlices(const cudaMemcpy3DParms* parameters, Form form, cudaStream_t stream) {
  const pkaCopyDesc_t box = describeCopy(required(parameters, "parameters"));
  copyBox(box.dst, box.src, parameters->extent, parameters->kind, form, stream);
}

// The addresses say which devices are meant.
void copyToPeer(void* to, int toDevice, const void* from, int fromDevice, size_t bytes, Form form,
                cudaStream_t stream) {
  for (const int device : {toDevice, fromDevice}) deviceAt(device);
  copyBytes(to, from, bytes, cudaMemcpyDeviceToDevice, form, stream);
}

void fillBox(const cudaPitchedPtr& memory, int byte, const cudaExtent& extent, Form form, cudaStream_t stream) {
  const auto pattern = static_cast<unsigned char>(byte);
  fill({0,
        0,
        regionOf(memory, {}, extent, cudaErrorInvalidValue),
        {extent.width, extent.height, extent.depth},
        &pattern,
        1},
       form, *streamOf(stream));
}

// `direction` is the one between the host and the variable that the call allows.
void* rangeOfVariable(const void* symbol, size_t offset, size_t bytes, cudaMemcpyKind kind, cudaMemcpyKind direction) {
  const auto variable = variableOf(currentDevice(), symbol);
  if (offset > variable->bytes || bytes > variable->bytes - offset) {
    fail(cudaErrorInvalidValue, "the copy takes ", bytes, " bytes at offset ", offset, ", but the variable has ",
         variable->bytes);
  }
  if (kind != direction && kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault) {
    fail(cudaErrorInvalidMemcpyDirection, "the cudaMemcpyKind ", kind, " puts the variable on the host");
  }
  return variable->start + offset;
}

void copyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind, Form form,
                  cudaStream_t stream) {
  if (bytes == 0) return;
  copyBytes(rangeOfVariable(symbol, offset, bytes, kind, cudaMemcpyHostToDevice), from, bytes, kind, form, stream);
}

void copyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind, Form form,
                    cudaStream_t stream) {
  if (bytes == 0) return;
  copyBytes(to, rangeOfVariable(symbol, offset, bytes, kind, cudaMemcpyDeviceToHost), bytes, kind, form, stream);
}

constexpr Form kSync = Form::Synchronous;
constexpr Form kAsync = Form::Asynchronous;

}  // namespace

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return call(__func__, [&] { copyBytes(to, from, bytes, kind, kSync, nullptr); });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return call(__func__, [&] { copyBytes(to, from, bytes, kind, kAsync, stream); });
}

cudaError_t cudaMemcpy2D(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t rowBytes, size_t rows,
                         cudaMemcpyKind kind) {
  return call(__func__, [&] { copyRows(to, toPitch, from, fromPitch, rowBytes, rows, kind, kSync, nullptr); });
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t rowBytes,
                              size_t rows, cudaMemcpyKind kind, cudaStream_t stream) {
  return call(__func__, [&] { copyRows(to, toPitch, from, fromPitch, rowBytes, rows, kind, kAsync, stream); });
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) {
  return call(__func__, [&] { copySlices(copy, kSync, nullptr); });
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream) {
  return call(__func__, [&] { copySlices(copy, kAsync, stream); });
}

cudaError_t cudaMemcpyPeer(void* to, int toDevice, const void* from, int fromDevice, size_t bytes) {
  return call(__func__, [&] { copyToPeer(to, toDevice, from, fromDevice, bytes, kSync, nullptr); });
}

cudaError_t cudaMemcpyPeerAsync(void* to, int toDevice, const void* from, int fromDevice, size_t bytes,
                                cudaStream_t stream) {
  return call(__func__, [&] { copyToPeer(to, toDevice, from, fromDevice, bytes, kAsync, stream); });
}

cudaError_t cudaMemset(void* pointer, int byte, size_t bytes) {
  return call(__func__, [&] { fillBox({pointer}, byte, {bytes, 1, 1}, kSync, nullptr); });
}

cudaError_t cudaMemsetAsync(void* pointer, int byte, size_t bytes, cudaStream_t stream) {
  return call(__func__, [&] { fillBox({pointer}, byte, {bytes, 1, 1}, kAsync, stream); });
}

cudaError_t cudaMemset2D(void* pointer, size_t pitch, int byte, size_t rowBytes, size_t rows) {
  return call(__func__, [&] { fillBox({pointer, pitch}, byte, {rowBytes, rows, 1}, kSync, nullptr); });
}

cudaError_t cudaMemset2DAsync(void* pointer, size_t pitch, int byte, size_t rowBytes, size_t rows,
                              cudaStream_t stream) {
  return call(__func__, [&] { fillBox({pointer, pitch}, byte, {rowBytes, rows, 1}, kAsync, stream); });
}

cudaError_t cudaMemset3D(cudaPitchedPtr pointer, int byte, cudaExtent extent) {
  return call(__func__, [&] { fillBox(pointer, byte, extent, kSync, nullptr); });
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr pointer, int byte, cudaExtent extent, cudaStream_t stream) {
  return call(__func__, [&] { fillBox(pointer, byte, extent, kAsync, stream); });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return call(__func__, [&] { copyToSymbol(symbol, from, bytes, offset, kind, kSync, nullptr); });
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
  return call(__func__, [&] { copyToSymbol(symbol, from, bytes, offset, kind, kAsync, stream); });
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return call(__func__, [&] { copyFromSymbol(to, symbol, bytes, offset, kind, kSync, nullptr); });
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
  return call(__func__, [&] { copyFromSymbol(to, symbol, bytes, offset, kind, kAsync, stream); });
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return get(__func__, pointer, [&] { return variableOf(currentDevice(), symbol)->start; });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  return get(__func__, bytes, [&] { return variableOf(currentDevice(), symbol)->bytes; });
}
