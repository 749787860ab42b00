// What the kernel in post.cu writes, shared with the code that reads it.
#pragma once

namespace pka {

// Each thread writes one 64-bit word. The low half holds data, and the high half is not zero, so a word that has
// arrived shows it by itself.
inline constexpr unsigned kPostedWords = 64;
inline constexpr unsigned kBytesInPostedWord = 4;

}  // namespace pka
