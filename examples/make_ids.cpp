// Usage: make_ids [CONNINFO], on a database with the extension and a sequence named ticket.
#include <idgen/client.hpp>
#include <iostream>

int main(int argc, char** argv) try {
  const char* conninfo = argc > 1 ? argv[1] : "";

  idgen::HighLowAllocator ids(conninfo);
  const idgen::IdClass item("cls");
  for (int i = 0; i < 3; ++i) std::cout << idgen::to_string(ids.next(item)) << '\n';

  idgen::SegmentAllocator tickets(conninfo, "ticket", 1000);
  for (int i = 0; i < 3; ++i) std::cout << tickets.next() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
