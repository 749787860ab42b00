# Finds LLVM 22, which only src/compiler uses, and decides whether the compiler is built.
set(pka_default_deps "$ENV{PKA_DEPS}")
if(NOT pka_default_deps)
  set(pka_default_deps "$ENV{HOME}/.cache/pka/deps")
endif()
set(PKA_DEPS "${pka_default_deps}" CACHE PATH "Folder where pka's scripts put what they take from conda-forge")

# LLVM's own CMake package would insist on every library and tool of LLVM's, and on the headers of all that they use.
find_path(PKA_LLVM lib/libclang-cpp.so.22.1 PATHS /usr/lib/llvm-22 "${PKA_DEPS}/llvm" "$ENV{CONDA_PREFIX}" /usr
          ${CMAKE_PREFIX_PATH} NO_DEFAULT_PATH DOC "The folder that LLVM 22 and clang are installed under")
set(PKA_LIBCLANG "${PKA_LLVM}/lib/libclang-cpp.so.22.1")
set(PKA_LIBLLVM "${PKA_LLVM}/lib/libLLVM.so.22.1")
set(pka_llvm_is_whole ON)
foreach(file lib/libLLVM.so.22.1 include/llvm/IR/Module.h include/clang/Sema/Sema.h bin/clang bin/ld.lld)
  if(NOT EXISTS "${PKA_LLVM}/${file}")
    set(pka_llvm_is_whole OFF)
  endif()
endforeach()

set(pka_llvm_advice "install llvm-22-dev, libclang-22-dev, libclang-cpp22-dev, clang-22 and lld-22, or set PKA_LLVM")
if(NOT DEFINED PKA_BUILD_COMPILER)
  set(PKA_BUILD_COMPILER ${pka_llvm_is_whole})
  if(NOT pka_llvm_is_whole)
    message(STATUS "pka: LLVM 22 was not found, so pka will load bundles but not build them; ${pka_llvm_advice}")
  endif()
elseif(PKA_BUILD_COMPILER AND NOT pka_llvm_is_whole)
  message(FATAL_ERROR "PKA_BUILD_COMPILER needs LLVM 22; ${pka_llvm_advice}")
endif()

if(pka_llvm_is_whole AND (PKA_BUILD_COMPILER OR PKA_KERNEL_TOOL))
  set(PKA_KERNEL_CLANG "${PKA_LLVM}/bin/clang")
else()
  set(PKA_KERNEL_CLANG PKA_KERNEL_CLANG-NOTFOUND)
endif()
