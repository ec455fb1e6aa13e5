// Which node this database is.
#pragma once

#include "core/id.hpp"
#include "store/catalog/catalog.hpp"

namespace idgen {

struct NodeNumber {
  static constexpr int kStandalone = -1;
  int number = kStandalone;

  bool is_numbered() const { return number != kStandalone; }
  int number_or_zero() const { return std::max(number, 0); }

  // Session 0 belongs to nobody.
  std::uint64_t first_session() const {
    return std::max<std::uint64_t>(number_or_zero() * kSessionsPerNode, 1);
  }
  std::uint64_t end_session() const {
    return is_numbered() ? (number + 1) * kSessionsPerNode : kSessionCount;
  }
};

struct NodeState {
  NodeNumber node;
  std::optional<int> copied_from;  // set while this copy awaits a number of its own
  bool citus_worker = false;

  NodeNumber own_or_original() const { return {copied_from.value_or(node.number)}; }
};

enum class NodeNeed : std::uint8_t {
  kAny,          // counters: Citus gives a sequence its own range on each worker
  kDistinct,     // the node is part of the id
  kCoordinator,  // one count for the whole cluster
};

NodeState node_state();

// Raises an error unless `caller` may draw here.
NodeNumber require_node(const char* caller, NodeNeed need);

// Takes effect for others at commit.
void store_node(NodeNumber node);

}  // namespace idgen
