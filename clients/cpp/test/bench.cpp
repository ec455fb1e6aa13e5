// Prints how many ids a second one thread makes: the median of several rounds.
#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <idgen/client.hpp>
#include <iostream>

namespace {

constexpr std::int64_t kIdsPerRound = 20'000'000;

double measure_round(idgen::HighLowAllocator& ids) {
  const idgen::IdClass id_class("cls");
  [[maybe_unused]] volatile std::uint64_t sink = 0;
  const auto start = std::chrono::steady_clock::now();
  for (std::int64_t i = 0; i < kIdsPerRound; ++i) sink = ids.next(id_class).ordinal;
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  return kIdsPerRound / elapsed.count();
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::cerr << "usage: idgen_client_bench CONNINFO\n";
    return 2;
  }
  idgen::HighLowAllocator ids(argv[1]);
  std::array<double, 7> rates{};
  for (double& rate : rates) rate = measure_round(ids);
  std::sort(rates.begin(), rates.end());
  std::cout << static_cast<std::int64_t>(rates[rates.size() / 2]) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
