#include "compiler/driver/request.h"

#include <nlohmann/json.hpp>

#include "compiler/driver/system.h"

namespace pka::compiler {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Target, family, name)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Settings, defines, includeFolders, hostFlags, standard, debug, check, fastMath,
                                   flushSubnormals, approximateDivision, approximateRoots, maxRegisters,
                                   deviceCodeFlags, hostCodeFlags, unitId, libdevice, ocmlFolders, ptxas)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, step, target, settings, inputs, output)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Reply, filesRead, hasDeviceCode, dependsOnFamily, missing)

namespace {

// MessagePack, unlike JSON, takes paths that are not UTF-8.
void write(const std::string& path, const nlohmann::json& value) {
  std::string bytes;
  nlohmann::json::to_msgpack(value, bytes);
  writeText(path, bytes);
}

nlohmann::json read(const std::string& path) { return nlohmann::json::from_msgpack(readText(path)); }

}  // namespace

void save(const std::string& path, const Request& request) { write(path, request); }
void save(const std::string& path, const Reply& reply) { write(path, reply); }
Request loadRequest(const std::string& path) { return read(path).get<Request>(); }
Reply loadReply(const std::string& path) { return read(path).get<Reply>(); }

}  // namespace pka::compiler
