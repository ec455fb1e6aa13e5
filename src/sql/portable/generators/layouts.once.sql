CREATE TYPE idgen_catalog.layout AS (
  epoch bigint, tick integer, time_bits integer, node_bits integer, counter_bits integer, node_lowest boolean);
