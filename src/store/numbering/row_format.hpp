// The format of a numbered column, in which {col:1} stands for the first value that it prints.
#pragma once

#include "core/serial_format.hpp"
#include "pg/call.hpp"

namespace idgen {

using PrintedValues = std::span<const std::optional<std::string_view>>;

// Points at nothing, so it may be copied and kept.
class RowFormat {
 public:
  RowFormat() = default;
  explicit RowFormat(std::string_view text);

  static bool is_valid(std::string_view text);

  std::string_view text() const { return text_.view(); }

  // With the values that were last filled in, or none.
  SerialFormat& format() { return format_; }

  // Raises an error if one is NULL or they are too long. True if format() is a new one.
  bool fill_in(PrintedValues values);

  // As people store numbers. Empty for a label. With `may_differ`, any text can stand for a
  // column, which may have changed since.
  std::optional<Serial> read(std::string_view number, PrintedValues values, bool is_integer,
                             bool may_differ, int node) const;

 private:
  struct Text {
    std::array<char, SerialFormat::kMaxLength> bytes;
    std::size_t length = 0;

    void set(std::string_view text) { length = text.copy(bytes.data(), bytes.size()); }
    std::string_view view() const { return {bytes.data(), length}; }
  };

  Text text_;
  Text filled_;
  SerialFormat format_;
};

}  // namespace idgen
