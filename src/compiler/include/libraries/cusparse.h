#pragma once

#include <pka/runtime/for_libraries.h>

#include_next <cusparse.h>
