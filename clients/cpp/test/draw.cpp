// Draws from many threads, through any outage, and prints each value as a line as it gets it.
// With "leases", each id has a lease and a release of its own.
#include <unistd.h>

#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <idgen/client.hpp>
#include <iostream>
#include <string>
#include <thread>
#include <vector>

namespace {

constexpr std::string_view kSegmentPrefix = "segment:";
constexpr std::int64_t kSegmentSize = 100;

using Draw = std::function<std::string()>;

void draw_and_print(const Draw& draw, std::int64_t count) {
  while (count > 0) {
    try {
      // One write for each line, so that neither threads nor a kill can tear it.
      const std::string line = draw() + '\n';
      if (write(STDOUT_FILENO, line.data(), line.size()) < 0) std::_Exit(1);
      --count;
    } catch (const idgen::Error& error) {
      std::cerr << error.what() << '\n';
      if (!error.is_transient()) std::_Exit(1);
    }
  }
}

void run_threads(const Draw& draw, int thread_count, std::int64_t count) {
  std::vector<std::jthread> threads(thread_count);
  for (auto& thread : threads) thread = std::jthread([&] { draw_and_print(draw, count); });
}

int usage() {
  std::cerr << "usage: idgen_client_draw CONNINFO high-low|leases|segment:SEQ THREADS"
               " COUNT_PER_THREAD [TIMEOUT_MS]\n";
  return 2;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 5 && argc != 6) return usage();
  const std::string generator = argv[2];
  const int thread_count = std::stoi(argv[3]);
  const std::int64_t count = std::stoll(argv[4]);
  idgen::ClientOptions options;
  if (argc == 6) options.timeout = std::chrono::milliseconds(std::stoll(argv[5]));
  const idgen::IdClass id_class("cls");

  if (generator == "high-low") {
    idgen::HighLowAllocator ids(argv[1], options);
    run_threads([&] { return idgen::to_string(ids.next(id_class)); }, thread_count, count);
  } else if (generator == "leases") {
    run_threads(
        [&] { return idgen::to_string(idgen::HighLowAllocator(argv[1], options).next(id_class)); },
        thread_count, count);
  } else if (generator.starts_with(kSegmentPrefix)) {
    idgen::SegmentAllocator values(argv[1], generator.substr(kSegmentPrefix.size()), kSegmentSize,
                                   options);
    run_threads([&] { return std::to_string(values.next()); }, thread_count, count);
  } else {
    return usage();
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
