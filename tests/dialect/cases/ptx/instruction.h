// Runs one piece of PTX as an expression. %0 is the result, whose type the macro's name gives.
#pragma once

#include "../checks.h"

#define RESULT(T, letter, text, ...)                                \
  [&] {                                                             \
    T result;                                                       \
    asm volatile("{" text ";}" : "=" letter(result) : __VA_ARGS__); \
    return result;                                                  \
  }()
#define B16(...) RESULT(u16, "h", __VA_ARGS__)
#define B32(...) RESULT(u32, "r", __VA_ARGS__)
#define B64(...) RESULT(u64, "l", __VA_ARGS__)
#define F32(...) RESULT(float, "f", __VA_ARGS__)
#define F64(...) RESULT(double, "d", __VA_ARGS__)
// The text sets the predicate p.
#define PRED(text, ...) (B32(".reg .pred p; " text "; selp.u32 %0, 1, 0, p", __VA_ARGS__) != 0)
