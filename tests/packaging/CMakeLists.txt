include(ConsumerTests.cmake)

pka_add_consumer_test(packaging.headers test_headers.py)
pka_add_consumer_test(packaging.abi test_abi.py)
pka_add_consumer_test(packaging.release_1_0 test_growth.py ARGS Today)
pka_add_consumer_test(packaging.growth test_growth.py ARGS Grown LABELS slow)
pka_add_consumer_test(packaging.layers test_layers.py)
pka_add_consumer_test(packaging.refuse_skips test_refuse_skips.py)
pka_add_consumer_test(packaging.install test_install.py LABELS slow)

# test_growth.py builds this as its author would. This build is for the compiler's warnings and for clang-tidy.
add_library(pka_release_1_0_program OBJECT release_1_0/program.c)
target_include_directories(pka_release_1_0_program PRIVATE release_1_0)
