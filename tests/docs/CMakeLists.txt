include("${PROJECT_SOURCE_DIR}/tests/packaging/ConsumerTests.cmake")

pka_add_consumer_test(docs.pages test_pages.py)
pka_add_consumer_test(docs.tutorial_setup_and_profile test_tutorial.py)

# One test for each page that has something to run.
file(GLOB_RECURSE pages CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/docs/*.md")
foreach(page README.md ${pages})
  set(path "${PROJECT_SOURCE_DIR}/${page}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
  file(STRINGS "${path}" fences REGEX "^ *```(c|cpp|cuda|fortran|python|sh test)( |$)")
  list(FILTER fences EXCLUDE REGEX " fragment")
  if(fences)
    string(REGEX REPLACE "^docs/|\\.md$" "" name "${page}")
    pka_add_consumer_test(docs.${name} run_examples.py ARGS "${PROJECT_BINARY_DIR}" "${path}")
  endif()
endforeach()
