// Masks, for callers that have checked the privilege.
#pragma once

#include "core/ff1.hpp"
#include "core/id.hpp"
#include "core/uuid.hpp"
#include "pg/call.hpp"

namespace idgen {

Id mask_id(Ff1Direction direction, const Ff1& cipher, Id id);

// From version 7 to 4, or back.
Uuid mask_uuid(Ff1Direction direction, const Ff1& cipher, Uuid id);

// Without `digits`, 63 bits. Raises an error if `digits` or `id` is out of range.
std::int64_t mask_bigint(Ff1Direction direction, const Ff1& cipher, std::int64_t id,
                         std::optional<int> digits, std::string_view tweak);

// These raise an error if `length` is out of range, and the first if `id` does not fit.
Datum mask_code(const Ff1& cipher, std::int64_t id, int length, std::string_view prefix);
std::optional<std::int64_t> unmask_code(const Ff1& cipher, std::string_view code, int length,
                                        std::string_view prefix);

}  // namespace idgen
