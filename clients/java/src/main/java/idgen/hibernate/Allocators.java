package idgen.hibernate;

import idgen.Fill;
import idgen.HighLowAllocator;
import idgen.Id;
import idgen.IdgenException;
import idgen.Options;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.hibernate.engine.jdbc.connections.spi.ConnectionProvider;
import org.hibernate.engine.jdbc.connections.spi.MultiTenantConnectionProvider;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.id.IdentifierGenerationException;
import org.hibernate.service.ServiceRegistry;

/** A session factory's allocator, or one for each tenant if they have connections of their own. */
final class Allocators {
  private static final Object NO_TENANT = new Object();
  private static final Options FOR_URLS = Options.DEFAULT.withFill(Fill.ZERO);

  private final ConnectionProvider provider;
  private final MultiTenantConnectionProvider<Object> tenants;
  private final Map<Object, HighLowAllocator> byTenant = new ConcurrentHashMap<>();
  private final Map<Object, Lock> locks = new ConcurrentHashMap<>();
  /** A data source that routes by the thread can give a session another database than this. */
  private volatile String leasedAt;

  @FunctionalInterface
  private interface Return {
    void giveBack(Connection connection) throws SQLException;
  }

  @SuppressWarnings("unchecked")
  Allocators(ServiceRegistry services) {
    tenants = services.getService(MultiTenantConnectionProvider.class);
    provider = tenants == null ? services.getService(ConnectionProvider.class) : null;
  }

  /** Later, all of the pool's connections could belong to transactions that wait for an id. */
  void leaseAhead() {
    try {
      if (tenants == null && isWritable()) {
        of(NO_TENANT);
      }
    } catch (IdgenException | SQLException ignored) {
      // A migration may still install idgen. If not, the first id reports this.
    }
  }

  String next(SharedSessionContractImplementor session, String idClass) {
    if (tenants != null) {
      return of(session.getTenantIdentifierValue()).next(idClass);
    }
    String id = of(NO_TENANT).next(idClass);
    // A node's sessions are its own in every database, and no others are.
    if (Id.parse(id).node() == 0) {
      String used = session.doReturningWork(Allocators::addressOf);
      if (!used.equals(leasedAt)) {
        throw new IdentifierGenerationException(
            "the ids come from " + leasedAt + ", and could repeat in " + used
                + ": give each database a node number, or use a MultiTenantConnectionProvider");
      }
    }
    return id;
  }

  void close() {
    byTenant.values().forEach(HighLowAllocator::close);
  }

  private HighLowAllocator of(Object tenant) {
    HighLowAllocator known = byTenant.get(tenant);
    if (known != null) {
      return known;
    }
    // Not computeIfAbsent, which would hold a monitor while it waits for the database.
    Lock opening = locks.computeIfAbsent(tenant, any -> new ReentrantLock());
    opening.lock();
    try {
      if (!byTenant.containsKey(tenant)) {
        byTenant.put(tenant, HighLowAllocator.open(() -> borrow(tenant), FOR_URLS));
      }
      return byTenant.get(tenant);
    } finally {
      opening.unlock();
    }
  }

  private boolean isWritable() throws SQLException {
    try (Connection connection = borrow(NO_TENANT);
        Statement statement = connection.createStatement();
        ResultSet readOnly = statement.executeQuery("SHOW transaction_read_only")) {
      return readOnly.next() && !readOnly.getBoolean(1);
    }
  }

  /** Without the options, which may hold a password. */
  private static String addressOf(Connection connection) throws SQLException {
    return String.valueOf(connection.getMetaData().getURL()).replaceFirst("\\?.*", "");
  }

  private Connection borrow(Object tenant) throws SQLException {
    if (tenants != null) {
      return closingBy(
          tenants.getConnection(tenant), lent -> tenants.releaseConnection(tenant, lent));
    }
    Connection lent = provider.getConnection();
    leasedAt = addressOf(lent);
    return closingBy(lent, provider::closeConnection);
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
