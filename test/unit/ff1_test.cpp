#include "core/ff1.hpp"

#include <string>
#include <vector>

#include "ff1_reference.hpp"
#include "support.hpp"

namespace idgen {
namespace {

constexpr auto kEncrypt = Ff1Direction::kEncrypt;
constexpr auto kDecrypt = Ff1Direction::kDecrypt;

constexpr std::array<std::uint8_t, 32> kNistKey{
    0x2B, 0x7E, 0x15, 0x16, 0x28, 0xAE, 0xD2, 0xA6, 0xAB, 0xF7, 0x15, 0x88, 0x09, 0xCF, 0x4F, 0x3C,
    0xEF, 0x43, 0x59, 0xD8, 0xD5, 0x80, 0xAA, 0x4F, 0x7F, 0x03, 0x6D, 0x6F, 0x04, 0xFC, 0x6A, 0x94};

Ff1Halves halves_of(const std::string& numeral, int radix) {
  const std::size_t middle = numeral.size() / 2;
  return {std::stoull(numeral.substr(0, middle), nullptr, radix),
          std::stoull(numeral.substr(middle), nullptr, radix)};
}

class Ff1Test : public testing::Test {
 protected:
  void SetUp() override { ASSERT_TRUE(ff1.set_key(std::span(kNistKey).first(16))); }
  void TearDown() override { ff1.release(); }

  Ff1 ff1;
};

TEST_F(Ff1Test, GivesTheNistSamples) {
  struct Sample {
    int radix;
    std::string tweak;
    std::string plain;
    std::array<std::string, 3> cipher_by_key_length;
  };
  for (const Sample& sample :
       {Sample{10, "", "0123456789", {"2433477484", "2830668132", "6657667009"}},
        Sample{10, "9876543210", "0123456789", {"6124200773", "2496655549", "1001623463"}},
        Sample{36,
               "7777pqrs777",
               "0123456789abcdefghi",
               {"a9tv40mll9kdu509eum", "xbj3kv35jrawxv32ysr", "xs8a0azh2avyalyzuwd"}}}) {
    const Ff1Domain domain(sample.radix, static_cast<std::uint32_t>(sample.plain.size()));
    const Ff1Halves plain = halves_of(sample.plain, sample.radix);
    for (std::size_t i = 0; i < 3; ++i) {
      SCOPED_TRACE(sample.cipher_by_key_length[i]);
      const Ff1Halves cipher = halves_of(sample.cipher_by_key_length[i], sample.radix);
      ASSERT_TRUE(ff1.set_key(std::span(kNistKey).first(16 + 8 * i)));
      EXPECT_EQ(ff1.apply(kEncrypt, domain, sample.tweak, plain), cipher);
      EXPECT_EQ(ff1.apply(kDecrypt, domain, sample.tweak, cipher), plain);
    }
  }
}

TEST_F(Ff1Test, TakesAWholeNumber) {
  EXPECT_EQ(ff1.apply(kEncrypt, Ff1Domain(10, 10), "", 123456789), 2433477484U);
}

TEST_F(Ff1Test, AgreesWithTheReferenceForEveryTweakLength) {
  std::vector<Ff1Domain> domains{{36, 12}, {2, 63}, {2, 64}, {2, 65}, {2, 126}, {36, 19}, {256, 6}};
  for (std::uint32_t digits = 6; digits <= 18; ++digits) domains.emplace_back(10, digits);
  SeededRandom random;
  for (const Ff1Domain& domain : domains) {
    for (std::size_t length = 0; length < 70'000; length += length < 50 ? 1 : 4 * length) {
      SCOPED_TRACE(testing::Message() << domain.radix << '^' << domain.length << ' ' << length);
      std::string tweak(length, '\0');
      for (char& byte : tweak) byte = static_cast<char>(random.bits());
      const Ff1Halves plain{random.below(domain.left_size), random.below(domain.right_size)};
      const Ff1Halves cipher = reference::ff1_encrypt(std::span(kNistKey).first<16>(), domain.radix,
                                                      domain.length, tweak, plain);
      ASSERT_EQ(ff1.apply(kEncrypt, domain, tweak, plain), cipher);
      ASSERT_EQ(ff1.apply(kDecrypt, domain, tweak, cipher), plain);
    }
  }
}

TEST_F(Ff1Test, MapsSixDigitsOneToOne) {
  const Ff1Domain domain(10, 6);
  std::vector<bool> seen(1'000'000);
  for (std::uint64_t plain = 0; plain < seen.size(); ++plain) {
    const std::uint64_t cipher = ff1.apply(kEncrypt, domain, "order", plain).value();
    ASSERT_LT(cipher, seen.size());
    ASSERT_FALSE(seen[cipher]) << plain;
    seen[cipher] = true;
  }
}

TEST_F(Ff1Test, KeepsBigintsPositiveAndReadsThemBack) {
  const Ff1Domain domain(2, 63);
  SeededRandom random;
  std::vector<std::uint64_t> plains{0, INT64_MAX};
  while (plains.size() < 5000) plains.push_back(random.any_length_below(INT64_MAX));
  for (const std::uint64_t plain : plains) {
    const std::uint64_t cipher = ff1.apply(kEncrypt, domain, "", plain).value();
    ASSERT_LE(cipher, std::uint64_t{INT64_MAX});
    ASSERT_EQ(ff1.apply(kDecrypt, domain, "", cipher), plain);
  }
}

TEST_F(Ff1Test, RefusesOtherKeyLengths) {
  for (const std::size_t length : {0, 15, 17, 31}) {
    EXPECT_FALSE(ff1.set_key(std::span(kNistKey).first(length))) << length;
  }
}

}  // namespace
}  // namespace idgen
