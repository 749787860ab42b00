find_package(spdlog 1.9 REQUIRED)

add_library(pka_core OBJECT
  back_pressure.cpp command.cpp native_graph.cpp
  backend.cpp device.cpp device_attributes.cpp device_selection.cpp discovery.cpp event.cpp graph.cpp handle.cpp
  host_function.cpp log.cpp process.cpp queue.cpp ranges.cpp rank.cpp reclaimer.cpp service.cpp stable_lock.cpp
  ticket_lock.cpp timeline.cpp timeline_registry.cpp topology.cpp trace.cpp worker.cpp
  launch/argument_rule.cpp launch/arguments.cpp launch/catalog.cpp launch/kernel.cpp launch/launch.cpp launch/module.cpp
  launch/prepared_launch.cpp launch/program.cpp launch/shape.cpp
  memory/buffer.cpp memory/memory_pool.cpp memory/pointer_registry.cpp
  trace/backup_printer.cpp trace/chrome.cpp trace/destination.cpp trace/file_writer.cpp trace/run.cpp
  trace/stream_writer.cpp trace/summary.cpp
  transfer/box.cpp transfer/copy.cpp transfer/crew.cpp transfer/endpoint.cpp transfer/fill.cpp
  transfer/read_write.cpp transfer/staging.cpp transfer/transfer_kernels.cpp transfer/write_ring.cpp)
target_link_libraries(pka_core PUBLIC pka_support pka_image pka_hardware Threads::Threads ${CMAKE_DL_LIBS}
                               PRIVATE nlohmann_json::nlohmann_json)

# spdlog and fmt are compiled in and hidden, so that an application's own copies cannot clash with them.
get_target_property(spdlog_headers spdlog::spdlog_header_only INTERFACE_INCLUDE_DIRECTORIES)
get_target_property(spdlog_definitions spdlog::spdlog_header_only INTERFACE_COMPILE_DEFINITIONS)
target_include_directories(pka_core SYSTEM PRIVATE ${spdlog_headers})
if(NOT spdlog_definitions)
  set(spdlog_definitions "")
endif()
set_source_files_properties(log.cpp PROPERTIES COMPILE_DEFINITIONS "${spdlog_definitions};FMT_HEADER_ONLY=1")
# GCC 13 sees an overflow that is not there inside fmt 9.
set_source_files_properties(log.cpp PROPERTIES COMPILE_OPTIONS
                            "$<$<CXX_COMPILER_ID:GNU>:-Wno-array-bounds;-Wno-stringop-overflow>")
