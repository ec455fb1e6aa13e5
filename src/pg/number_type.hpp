// The types that a numbered column can have, and those that can tell its series apart.
#pragma once

#include "pg/call.hpp"

namespace idgen {

// All of these take the type under any domains.
bool is_string_type(Oid type);
bool is_integer_type(Oid type);
std::int64_t highest_integer(Oid type);
std::int64_t integer_of(Oid type, Datum value);

// Room for the digits of any integer.
using DigitBuffer = std::array<char, 24>;

// A string without its padding, or an integer's digits. Empty for NULL.
std::string_view number_text(Oid type, std::optional<Datum> value, DigitBuffer& buffer);

// Whether equal values of the type always print alike, under every setting.
bool can_name_series(Oid type);

// How such a value prints. Of a string that is too long for any name, only the start is unpacked.
std::string_view short_text(Oid type, Datum value);

// Adds a slash and the value. Different lists of values give different names.
void append_to_series(StringInfo series, Oid type, std::optional<Datum> value);

// How many values append_to_series has added, if the text is all its work.
std::optional<std::size_t> count_appended(std::string_view text);

}  // namespace idgen
