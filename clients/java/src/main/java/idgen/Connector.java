package idgen;

import java.sql.Connection;
import java.sql.SQLException;

/** Gives a connection, which the allocator closes after one call. It runs in idgen's threads. */
@FunctionalInterface
public interface Connector {
  Connection connect() throws SQLException;
}
