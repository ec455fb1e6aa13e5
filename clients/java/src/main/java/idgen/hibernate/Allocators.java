package idgen.hibernate;

import idgen.Fill;
import idgen.HighLowAllocator;
import idgen.Options;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.hibernate.engine.jdbc.connections.spi.ConnectionProvider;
import org.hibernate.engine.jdbc.connections.spi.MultiTenantConnectionProvider;
import org.hibernate.service.ServiceRegistry;

/** A session factory's allocator, or one for each tenant if they have connections of their own. */
final class Allocators {
  private static final Object NO_TENANT = new Object();

  private final ConnectionProvider provider;
  private final MultiTenantConnectionProvider<Object> tenants;
  private final Map<Object, HighLowAllocator> byTenant = new ConcurrentHashMap<>();

  @FunctionalInterface
  private interface Return {
    void giveBack(Connection connection) throws SQLException;
  }

  @SuppressWarnings("unchecked")
  Allocators(ServiceRegistry services) {
    tenants = services.getService(MultiTenantConnectionProvider.class);
    provider = tenants == null ? services.getService(ConnectionProvider.class) : null;
  }

  boolean hasTenants() {
    return tenants != null;
  }

  HighLowAllocator of(Object tenant) {
    Object key = hasTenants() ? tenant : NO_TENANT;
    HighLowAllocator known = byTenant.get(key);
    if (known != null) {
      return known;
    }
    // Not computeIfAbsent, which would hold a monitor while it waits for the database.
    HighLowAllocator opened =
        HighLowAllocator.open(() -> borrow(tenant), Options.DEFAULT.withFill(Fill.ZERO));
    HighLowAllocator winner = byTenant.putIfAbsent(key, opened);
    if (winner == null) {
      return opened;
    }
    opened.close();
    return winner;
  }

  void close() {
    byTenant.values().forEach(HighLowAllocator::close);
  }

  private Connection borrow(Object tenant) throws SQLException {
    return hasTenants()
        ? closingBy(tenants.getConnection(tenant), lent -> tenants.releaseConnection(tenant, lent))
        : closingBy(provider.getConnection(), provider::closeConnection);
  }

  /** Hibernate's providers want a connection given back, where a DataSource wants it closed. */
  private static Connection closingBy(Connection lent, Return way) {
    return (Connection)
        Proxy.newProxyInstance(
            Allocators.class.getClassLoader(),
            new Class<?>[] {Connection.class},
            (proxy, method, arguments) -> {
              if ("close".equals(method.getName())) {
                way.giveBack(lent);
                return null;
              }
              try {
                return method.invoke(lent, arguments);
              } catch (InvocationTargetException failure) {
                throw failure.getCause();
              }
            });
  }
}
