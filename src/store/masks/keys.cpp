#include "store/masks/keys.hpp"

#include "pg/call.hpp"
#include "store/catalog/catalog.hpp"
#include "store/catalog/catalog_version.hpp"
#include "store/drawing/random.hpp"
#include "store/nodes/citus.hpp"

namespace idgen {
namespace {

enum KeyColumn : int { kName = 1, kSecret };

struct CachedKey {
  std::uint64_t version = 0;
  std::size_t name_length = 0;
  std::array<char, kMaxKeyName> name{};
  Ff1 cipher;
};

std::string_view copy_of(Datum value) {
  const bytea* bytes = DatumGetByteaPCopy(value);
  return {VARDATA(bytes), VARSIZE(bytes) - VARHDRSZ};
}

struct StoredKey {
  std::string_view secret;
  ItemPointerData row;
};

// The table has no unique index: nodes that share a key may all replicate into one database.
PallocVector<StoredKey> find_key(Relation table, std::string_view name) {
  PallocVector<StoredKey> found;
  scan_latest(table, [&](HeapTuple row) {
    if (copy_of(column_of(table, row, kName)) == name) {
      found.push_back({copy_of(column_of(table, row, kSecret)), row->t_self});
    }
  });
  return found;
}

bool all_are(const PallocVector<StoredKey>& keys, std::string_view secret) {
  return std::ranges::all_of(keys, [secret](const StoredKey& key) { return key.secret == secret; });
}

void report_unknown_key(std::string_view name) {
  ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT),
          errmsg("key \"%s\" does not exist", pnstrdup(name.data(), name.size())),
          is_citus_worker()
              ? errhint("Each Citus worker needs the coordinator's key. To copy it, run there: %s",
                        key_copying_statement(name))
              : errhint("idgen_create_key makes one."));
}

void load(CachedKey& cached, std::string_view name) {
  Relation table = open_catalog("key", AccessShareLock);
  const PallocVector<StoredKey> keys = find_key(table, name);
  table_close(table, AccessShareLock);
  if (keys.empty()) report_unknown_key(name);

  const std::string_view secret = keys.begin()->secret;
  if (!all_are(keys, secret)) {
    ereport(
        ERROR, errcode(ERRCODE_AMBIGUOUS_PARAMETER),
        errmsg("key \"%s\" is stored with different secrets", pnstrdup(name.data(), name.size())),
        errdetail("A restore or a subscription has brought another key of that name."),
        errhint("Copy the right secret from idgen_catalog.key, then drop the key and create it "
                "with that."));
  }
  if (!cached.cipher.set_key(
          {reinterpret_cast<const std::uint8_t*>(secret.data()), secret.size()})) {
    elog(ERROR, "OpenSSL could not set up an AES key");
  }
  cached.name_length = name.copy(cached.name.data(), cached.name.size());
}

}  // namespace

void create_key(std::string_view name, std::optional<std::string_view> secret) {
  Relation table = open_catalog("key", ShareRowExclusiveLock);
  const PallocVector<StoredKey> keys = find_key(table, name);
  if (keys.empty()) {
    std::array<char, 32> random{};
    if (!secret) fill_random(random.data(), random.size());
    announce_change(table);
    const std::string_view stored = secret.value_or(std::string_view(random.data(), random.size()));
    insert_row(table, std::array{text_datum(name), text_datum(stored)});
  } else if (secret && !all_are(keys, *secret)) {
    ereport(
        ERROR, errcode(ERRCODE_DUPLICATE_OBJECT),
        errmsg("key \"%s\" already exists with another secret", pnstrdup(name.data(), name.size())),
        errdetail("A new secret would break every masked id that was given out."));
  }
  table_close(table, NoLock);
}

void drop_key(std::string_view name) {
  Relation table = open_catalog("key", ShareRowExclusiveLock);
  const PallocVector<StoredKey> keys = find_key(table, name);
  if (keys.empty()) report_unknown_key(name);
  announce_change(table);
  for (const StoredKey& key : keys) delete_row(table, key.row, true);
  table_close(table, NoLock);
}

const Ff1& cipher_named(std::string_view name) {
  static std::array<CachedKey, 16> cache;
  static std::size_t loads = 0;

  const std::uint64_t version = catalog_version();
  for (const CachedKey& cached : cache) {
    if (cached.version == version &&
        std::string_view(cached.name.data(), cached.name_length) == name) {
      return cached.cipher;
    }
  }
  auto* outdated = std::ranges::find_if(cache, [&](const auto& c) { return c.version != version; });
  CachedKey& cached = outdated != cache.end() ? *outdated : cache[loads++ % cache.size()];
  cached.version = 0;
  load(cached, name);
  cached.version = version;
  return cached.cipher;
}

}  // namespace idgen
