// The interface between this folder's shared logic and the CUDA and HIP plugins. The folder is compiled once for each
// plugin. That plugin's api.h supplies the types, constants and calls that differ only in name, and its sources define
// the functions below, which differ in behaviour.
#pragma once

#include <pka/plugin.h>

#include <cstdint>
#include <span>
#include <string>

#include PKA_VENDOR_API

namespace pka::cuda_like {

// The strings that a pkaPluginDeviceInfo_t points to.
struct DeviceText {
  std::string name;
  std::string architecture;
  std::string driverVersion;
  std::string ptxVersion;
  std::string pciAddress;
};

// A device attribute, or 0 if this driver has never heard of it.
std::uint32_t readAttribute(vendor::DeviceAttribute attribute, vendor::DeviceId device);

}  // namespace pka::cuda_like

namespace pka::vendor {

// Fills `api`, starts the driver and counts its devices. Throws Error.
std::uint32_t loadDriver();
// Adds the functions that only this vendor has.
void completeTable(pkaPluginApi_t& table);
// Adds what the attributes common to both vendors do not give.
void completeDeviceInfo(pkaPluginDeviceInfo_t& info, cuda_like::DeviceText& text, DeviceId device);

pkaResult_t classify(Outcome failure) noexcept;
std::string describe(Status status);
// Clears the driver's last error, so that a failure in pka does not show up in another library's error check.
void forgetLastError() noexcept;

// Retains the device's default context if `borrowed` is null, and otherwise checks and returns `borrowed`. Throws
// Error.
Context openContext(DeviceId device, void* borrowed);
// Releases the default context. It is not called for a borrowed one.
void closeContext(DeviceId device) noexcept;
void* exportContext(Context context) noexcept;
// Throws Error if the stream belongs to another context or device.
Stream importStream(void* native, Context context);

// See pkaPluginApi_t.memoryGetKind. Throws Error.
std::uint32_t kindOfMemory(const void* pointer, std::size_t bytes, DeviceId device, Context context);

// The functions from here on expect the device's context to be current. The exception is a function that takes a
// stream, if kStreamsKnowTheirDevice is set.

Outcome allocate(void** pointer, std::uint32_t memory, std::size_t bytes);
Outcome release(void* pointer, std::uint32_t memory);
// Gives kAlreadyRegistered if a part of the range is pinned already.
Outcome registerHostMemory(void* memory, std::size_t bytes);
Outcome unregisterHostMemory(void* memory);
Outcome getMappedAddress(void** devicePointer, void* hostMemory);

Outcome copyRow(void* dst, const void* src, std::size_t bytes, Stream stream);
// The box has several rows, and slice pitches that are multiples of the row pitches. May give kNotSupported.
Outcome copyBox(const pkaPluginCopy_t& copy, Stream stream);
// The box has one slice. For several rows it may give kNotSupported.
Outcome fillRows(const pkaPluginFill_t& fill, Stream stream);

bool canHoldStreams(DeviceId device);
// Makes later work wait until a word of pinned memory reaches `value`.
Outcome holdStream(Stream stream, std::uint32_t* word, std::uint32_t value);

// Checks for a device fault that the driver does not report to its callbacks. It is called on a host call's own thread,
// with no current context.
Status findHiddenFault(Context context) noexcept;
// Whether querying an event that was last recorded on this stream would end a capture. The stream may have been
// destroyed.
bool queryWouldEndCapture(Stream recordedOn);

// Adapts the module's own copy of its image to the driver. Needed only with kModulesBorrowTheirImage.
void adaptImage(std::span<std::byte> code, std::uint32_t format, DeviceId device);
// Throws Error.
Module loadModule(const pkaPluginImage_t& image, DeviceId device);
// Whether the kernel may start in a graph before the launch that it follows has quite ended. Throws Error.
bool mayStartEarly(Module module, const char* symbol);
Outcome allowDynamicSharedBytes(Function function, std::uint32_t bytes);
// Whether the driver reads more arguments than a kernel has. Every launch then goes through `padArguments`.
bool readsPastArguments();
// Returns the launch with what such a driver reads added to its arguments. They last until this thread's next call.
pkaPluginLaunch_t padArguments(const pkaPluginLaunch_t& launch, std::uint32_t paramCount);
// A cooperative or cluster launch. Throws Error for a combination that the driver lacks.
Outcome launchWithAttributes(Function function, const pkaPluginLaunch_t& launch, void** params, void** extra,
                             Stream stream);

// Where a node goes in a graph.
struct NewNode {
  GraphNode* added;
  Graph graph;
  std::span<const GraphNode> after;
  Context context;
  bool startsEarly = false;  // only for a kernel that may, after one other launch
};
Outcome addLaunchNode(const NewNode& node, Function function, const pkaPluginLaunch_t& launch, void** params,
                      void** extra);
// These take one row, or what copyBox and fillRows take.
Outcome addCopyNode(const NewNode& node, const pkaPluginCopy_t& copy);
Outcome addFillNode(const NewNode& node, const pkaPluginFill_t& fill);

}  // namespace pka::vendor
