find_package(ZLIB REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(lz4 REQUIRED IMPORTED_TARGET liblz4)

add_library(pka_image STATIC
  byte_reader.cpp compression.cpp container.cpp demangle.cpp demangle_types.cpp description.cpp early_start.cpp
  elf_file.cpp files.cpp host_object.cpp message_pack.cpp name_keys.cpp names.cpp param_types.cpp selection.cpp source_facts.cpp
  source_type.cpp spellings.cpp units.cpp
  amd_targets.cpp
  formats/bundle.cpp formats/bundle_kernels.cpp formats/cubin.cpp formats/describe.cpp formats/fatbin.cpp
  formats/first_version_names.cpp
  formats/foreign.cpp formats/hsaco.cpp formats/offload_bundle.cpp formats/ptx.cpp formats/ptx_header.cpp
  formats/ptx_lexer.cpp
  formats/host_binary.cpp formats/offload_binary.cpp formats/spirv.cpp formats/spirv_indices.cpp
  formats/vendor_containers.cpp formats/zebin.cpp
  packing/argument_map.cpp packing/assign_units.cpp packing/pack.cpp packing/property_file.cpp packing/rename.cpp)
target_link_libraries(pka_image PUBLIC pka_support PRIVATE ZLIB::ZLIB PkgConfig::zstd PkgConfig::lz4)
# The CUDA plugin links only these.
set_source_files_properties(byte_reader.cpp early_start.cpp formats/ptx_header.cpp formats/ptx_lexer.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION TRUE)
