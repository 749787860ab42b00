#include "compiler/driver/request.h"

#include <nlohmann/json.hpp>

#include "compiler/driver/system.h"

namespace pka::compiler {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Target, family, name)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Settings, defines, includeFolders, hostFlags, standard, debug, check, fastMath,
                                   flushSubnormals, approximateDivision, approximateRoots, maxRegisters,
                                   deviceCodeFlags, hostCodeFlags, unitId, libdevice, ocmlFolders, cccl, ptxas)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, step, target, settings, inputs, output, text, names)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Reply, filesRead, filesSeen, hasDeviceCode, dependsOnFamily, missing)

namespace {

// MessagePack, unlike JSON, takes paths that are not UTF-8.
std::string pack(const nlohmann::json& value) {
  std::string bytes;
  nlohmann::json::to_msgpack(value, bytes);
  return bytes;
}

nlohmann::json readMessage(const std::string& path) { return nlohmann::json::from_msgpack(readText(path)); }

}  // namespace

std::string encode(const Request& request) { return pack(request); }
void save(const std::string& path, const Request& request) { writeText(path, pack(request)); }
void save(const std::string& path, const Reply& reply) { writeText(path, pack(reply)); }
Request loadRequest(const std::string& path) { return readMessage(path).get<Request>(); }
Reply loadReply(const std::string& path) { return readMessage(path).get<Reply>(); }

}  // namespace pka::compiler
