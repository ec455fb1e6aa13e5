#include "core/page_watch.hpp"

#include <gtest/gtest.h>

namespace idgen {
namespace {

struct Buffer {
  bool valid = true;
  int tag = 7;
  long lsn = 1000;
};

struct Frame {
  using Tag = int;
  using Lsn = long;

  bool is_valid() const { return buffer->valid; }
  const Tag& tag() const { return buffer->tag; }
  const Lsn& lsn() const { return buffer->lsn; }

  const Buffer* buffer;
};

bool unchanged_after(Buffer later) {
  Buffer buffer;
  PageWatch<Frame> watch;
  watch.remember({&buffer});
  buffer = later;
  return watch.unchanged();
}

TEST(PageWatch, TrustsAPageThatNobodyTouched) { EXPECT_TRUE(unchanged_after({})); }

TEST(PageWatch, NoticesAWrite) { EXPECT_FALSE(unchanged_after({.lsn = 1001})); }

// The page may since have changed in another buffer, while its old bytes lie here.
TEST(PageWatch, NoticesThatTheBufferWasGivenAway) { EXPECT_FALSE(unchanged_after({.tag = 8})); }

// The buffer has the page's tag again, but its old bytes until the read ends.
TEST(PageWatch, NoticesThatThePageIsBeingReadIn) {
  EXPECT_FALSE(unchanged_after({.valid = false}));
}

}  // namespace
}  // namespace idgen
