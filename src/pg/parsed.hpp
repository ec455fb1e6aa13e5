// What a connection has made of text arguments. It outlasts the statement, since applications make
// one call in each.
#pragma once

#include "pg/call.hpp"

namespace idgen {

// A number, never 0, that a call site keeps for its literal arguments, with no memory of its own.
inline std::uintptr_t note_of(FunctionCallInfo fcinfo) {
  return reinterpret_cast<std::uintptr_t>(fcinfo->flinfo->fn_extra);
}

// Keeps the note unless one of the `count` arguments from `first` can change between calls.
inline void note_literals(FunctionCallInfo fcinfo, int first, int count, std::uintptr_t note) {
  for (int index = first; index < first + count; ++index) {
    if (!is_literal_argument(fcinfo, index)) return;
  }
  fcinfo->flinfo->fn_extra = reinterpret_cast<void*>(note);
}

// The values of the last few sets of `kTexts` neighbouring arguments.
template <class Value, int kTexts = 1>
class Parsed {
 public:
  // `read()` makes the value of the arguments from `first`, or raises an error. The reference
  // holds until the next call.
  template <class Read>
  Value& get(FunctionCallInfo fcinfo, int first, Read read) {
    const std::uintptr_t note = note_of(fcinfo);
    Entry& entry = entries_[note % entries_.size()];
    return likely(note != 0 && entry.note == note) ? *entry.value : look_up(fcinfo, first, read);
  }

 private:
  static constexpr std::size_t kLongestKept = 256;
  using Texts = std::array<std::string_view, kTexts>;

  struct Entry {
    bool is_for(const Texts& wanted) const {
      for (int i = 0; i < kTexts; ++i) {
        if (wanted[i] != std::string_view(texts[i].data(), lengths[i])) return false;
      }
      return has_texts;
    }

    std::uintptr_t note = 0;
    bool has_texts = false;
    std::array<std::size_t, kTexts> lengths{};
    std::array<std::array<char, kLongestKept>, kTexts> texts{};
    std::optional<Value> value;
  };

  static std::optional<Texts> texts_of(FunctionCallInfo fcinfo, int first) {
    Texts texts;
    for (int i = 0; i < kTexts; ++i) {
      const NullableDatum& argument = fcinfo->args[first + i];
      if (argument.isnull || is_toasted(argument.value)) return std::nullopt;
      texts[i] = view_of(argument.value);
      if (texts[i].size() > kLongestKept) return std::nullopt;
    }
    return texts;
  }

  template <class Read>
  pg_noinline Value& look_up(FunctionCallInfo fcinfo, int first, Read read) {
    const std::optional<Texts> texts = texts_of(fcinfo, first);
    Entry* entry = texts ? find(*texts) : nullptr;
    if (entry == nullptr) entry = &replace_oldest(texts, read());
    note_literals(fcinfo, first, kTexts, entry->note);
    return *entry->value;
  }

  // The newest first, which leaves the unused ones untouched.
  Entry* find(const Texts& texts) {
    for (std::uintptr_t note = last_note_; note > 0 && last_note_ - note < entries_.size();) {
      Entry& entry = entries_[note-- % entries_.size()];
      if (entry.is_for(texts)) return &entry;
    }
    return nullptr;
  }

  Entry& replace_oldest(const std::optional<Texts>& texts, const Value& value) {
    Entry& entry = entries_[++last_note_ % entries_.size()];
    entry.note = last_note_;
    entry.value = value;
    entry.has_texts = texts.has_value();
    for (int i = 0; texts && i < kTexts; ++i) {
      entry.lengths[i] = (*texts)[i].copy(entry.texts[i].data(), kLongestKept);
    }
    return entry;
  }

  std::uintptr_t last_note_ = 0;
  std::array<Entry, 16> entries_{};
};

}  // namespace idgen
