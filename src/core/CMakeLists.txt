find_package(spdlog 1.9 REQUIRED)

add_library(pka_core OBJECT
  base/counting_lock.cpp base/handle.cpp base/log.cpp base/process.cpp base/rank.cpp base/stable_lock.cpp
  base/worker.cpp
  device/backend.cpp device/device.cpp device/discovery.cpp device/selection.cpp device/topology.cpp
  device/kernel_reports.cpp device/report_text.cpp
  queue/back_pressure.cpp queue/backlog.cpp queue/command.cpp queue/deferred_error.cpp queue/event.cpp queue/fence.cpp
  queue/capture.cpp queue/host_function.cpp queue/queue.cpp queue/ranges.cpp
  queue/reclaimer.cpp queue/service_queue.cpp queue/submission.cpp queue/timeline.cpp queue/timeline_registry.cpp
  queue/batch/batcher.cpp queue/batch/launch_graph.cpp queue/batch/launch_list.cpp
  queue/batch/sequence_cache.cpp queue/batch/timer.cpp
  queue/trace/backup_printer.cpp queue/trace/chrome.cpp queue/trace/destination.cpp queue/trace/file_writer.cpp
  queue/trace/run.cpp queue/trace/stream_writer.cpp queue/trace/summary.cpp queue/trace/trace.cpp
  memory/buffer.cpp memory/memory_pool.cpp memory/pointer_registry.cpp
  launch/argument_rule.cpp launch/arguments.cpp launch/catalog.cpp launch/kernel.cpp launch/launch.cpp
  launch/captured_launch.cpp launch/module.cpp launch/prepared_launch.cpp launch/program.cpp launch/shape.cpp
  transfer/box.cpp transfer/copy.cpp transfer/copy_threads.cpp transfer/endpoint.cpp transfer/fill.cpp
  transfer/mailbox.cpp transfer/pinning_in_place.cpp
  transfer/read_write.cpp transfer/staging.cpp transfer/transfer_kernels.cpp transfer/variable_buffer.cpp
  transfer/write_ring.cpp
  transfer/advice.cpp
  graph/dependencies.cpp graph/dot.cpp graph/graph.cpp graph/lanes.cpp graph/native_graph.cpp graph/plan.cpp
  lifecycle/attributes.cpp lifecycle/device_operations.cpp lifecycle/hooks.cpp)
target_link_libraries(pka_core PUBLIC pka_support pka_image pka_hardware Threads::Threads ${CMAKE_DL_LIBS}
                               PRIVATE nlohmann_json::nlohmann_json)

# spdlog and fmt are compiled in and hidden, so that an application's own copies cannot clash with them.
get_target_property(spdlog_headers spdlog::spdlog_header_only INTERFACE_INCLUDE_DIRECTORIES)
get_target_property(spdlog_definitions spdlog::spdlog_header_only INTERFACE_COMPILE_DEFINITIONS)
target_include_directories(pka_core SYSTEM PRIVATE ${spdlog_headers})
if(NOT spdlog_definitions)
  set(spdlog_definitions "")
endif()
set_source_files_properties(base/log.cpp PROPERTIES COMPILE_DEFINITIONS "${spdlog_definitions};FMT_HEADER_ONLY=1")
# GCC 13 sees an overflow that is not there inside fmt 9.
set_source_files_properties(base/log.cpp PROPERTIES COMPILE_OPTIONS
                            "$<$<CXX_COMPILER_ID:GNU>:-Wno-array-bounds;-Wno-stringop-overflow>")
# In a larger unit GCC stops inlining the launch's small helpers. The driver's own call pushes them out of the caches, so
# each further line or page of code costs time.
set_source_files_properties(launch/launch.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION TRUE)
