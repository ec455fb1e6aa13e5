// NanoIDs.
#include "pg/parsed.hpp"
#include "store/drawing/random.hpp"

extern "C" {
#include "mb/pg_wchar.h"
}

namespace idgen {
namespace {

constexpr int kLongestNanoId = 1024;
constexpr std::size_t kMostCharacters = 256;
constexpr std::string_view kUsualAlphabet =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-";

[[noreturn]] void report_bad_alphabet(std::string_view text, const char* detail) {
  ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
          errmsg("invalid alphabet: \"%s\"", quotable(text)), errdetail("%s", detail),
          errhint("An alphabet has 2 to 256 characters, each once."));
  pg_unreachable();
}

class Alphabet {
 public:
  explicit Alphabet(std::string_view text) {
    std::size_t count = 0;
    for (std::string_view rest = text; !rest.empty(); ++count) {
      if (count == kMostCharacters) report_bad_alphabet(text, "It has too many characters.");
      if (GetDatabaseEncoding() == PG_SQL_ASCII && IS_HIGHBIT_SET(rest.front()))
        report_bad_alphabet(text, "The encoding SQL_ASCII knows only ASCII characters.");
      const int width = pg_encoding_mblen(GetDatabaseEncoding(), rest.data());
      widths_[count] = static_cast<std::uint8_t>(rest.copy(characters_[count].data(), width));
      rest.remove_prefix(widths_[count]);
      if (std::ranges::count(characters_, characters_[count]) > 1) {
        report_bad_alphabet(text, psprintf("It has \"%.*s\" more than once.", widths_[count],
                                           characters_[count].data()));
      }
    }
    if (count < 2) report_bad_alphabet(text, "It has too few characters.");
    bits_ = static_cast<int>(std::bit_width(count - 1));
  }

  // Random bits that name no character give one of no width, so all others are equally likely.
  Datum draw(int size) const {
    text* result = new_text(static_cast<std::size_t>(size) * sizeof(Character));
    char* out = VARDATA(result);
    const int bits = bits_;
    while (size > 0) {
      std::uint64_t word = random_word();
      for (int left = 64; left >= bits && size > 0; left -= bits, word >>= bits) {
        const std::size_t index = word & ((1U << bits) - 1);
        const int width = widths_[index];
        std::memcpy(out, &characters_[index], sizeof(Character));
        out += width;
        size -= static_cast<int>(width != 0);
      }
    }
    SET_VARSIZE(result, out - reinterpret_cast<char*>(result));
    return PointerGetDatum(result);
  }

 private:
  using Character = std::array<char, MAX_MULTIBYTE_CHAR_LEN>;

  std::array<Character, kMostCharacters> characters_{};
  std::array<std::uint8_t, kMostCharacters> widths_{};
  int bits_ = 0;
};

const Alphabet& alphabet_argument(FunctionCallInfo fcinfo, int index) {
  constinit static Parsed<Alphabet> given;
  constinit static std::optional<Alphabet> usual;
  if (PG_ARGISNULL(index)) return usual ? *usual : usual.emplace(kUsualAlphabet);
  return given.get(fcinfo, index, [&] { return Alphabet(view_of(PG_GETARG_DATUM(index))); });
}

}  // namespace

IDGEN_FUNCTION(idgen_nanoid) {
  const int size = DatumGetInt32(required_argument(fcinfo, 0, "size"));
  require_range("size", size, 1, kLongestNanoId, ERRCODE_INVALID_PARAMETER_VALUE);
  return alphabet_argument(fcinfo, 1).draw(size);
}

}  // namespace idgen
