// A string that never changes, so that its copies can share one allocation.
#pragma once

#include <concepts>
#include <memory>
#include <string>
#include <string_view>

namespace pka::image {

// An image may have millions of parameters, each of which is described twice. This is half the size of a std::string,
// and copying it allocates nothing.
class SharedText {
 public:
  SharedText() = default;
  template <std::convertible_to<std::string_view> Text>
  SharedText(const Text& text)
      : text_(std::string_view(text).empty() ? nullptr : std::make_shared<const std::string>(text)) {}

  operator std::string_view() const { return text_ ? *text_ : std::string_view(); }
  [[nodiscard]] const char* c_str() const { return text_ ? text_->c_str() : ""; }
  [[nodiscard]] std::size_t size() const { return text_ ? text_->size() : 0; }
  [[nodiscard]] bool empty() const { return text_ == nullptr; }
  bool operator==(std::string_view other) const { return std::string_view(*this) == other; }

 private:
  std::shared_ptr<const std::string> text_;
};

}  // namespace pka::image
