// The server's basic headers with C linkage.
//
// ereport leaves by longjmp, which runs no destructors. Code that calls the server therefore
// holds only trivially destructible objects, and leaves locks and pins to the transaction's abort.
#pragma once

// port.h redefines snprintf and its kin, so the standard library goes first.
#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <charconv>
#include <chrono>
#include <cstdint>
#include <cstring>
#include <ctime>
#include <new>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>

extern "C" {
#include "postgres.h"

// A version that happened to compile could still break the promise: idgen reads buffers and the
// state of replication directly.
#if PG_VERSION_NUM < 140000 || PG_VERSION_NUM >= 200000
#error "this release of idgen supports PostgreSQL 14 to 19"
#endif

// Empty before 16, where -fvisibility=hidden would hide the entry points.
#undef PGDLLEXPORT
#define PGDLLEXPORT __attribute__((visibility("default")))

#include "access/xlog.h"
#include "catalog/pg_class.h"
#include "fmgr.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "storage/proc.h"
#include "utils/builtins.h"
#include "utils/rel.h"
#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#endif
}

static_assert(sizeof(Datum) == 8 && std::atomic<std::uint64_t>::is_always_lock_free,
              "idgen needs a 64-bit platform");

#include "pg/versions.hpp"
