// The SQLSTATEs that the client raises itself or acts on.
#pragma once

#include <string_view>

namespace idgen::client::sqlstate {

inline constexpr std::string_view kCannotConnect = "08001";
inline constexpr std::string_view kConnectionFailure = "08006";
inline constexpr std::string_view kOutOfRange = "22003";
inline constexpr std::string_view kSequenceExhausted = "2200H";
inline constexpr std::string_view kInvalidParameter = "22023";
inline constexpr std::string_view kInvalidText = "22P02";
inline constexpr std::string_view kInvalidPassword = "28P01";
inline constexpr std::string_view kQueryCanceled = "57014";
inline constexpr std::string_view kInternalError = "XX000";

}  // namespace idgen::client::sqlstate
