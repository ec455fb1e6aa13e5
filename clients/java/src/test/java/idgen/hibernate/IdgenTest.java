package idgen.hibernate;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import idgen.TestDatabase;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.PersistenceException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.JavaType;
import org.hibernate.cfg.Configuration;
import org.hibernate.engine.jdbc.connections.spi.AbstractDataSourceBasedMultiTenantConnectionProviderImpl;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.postgresql.ds.PGSimpleDataSource;

@Tag(TestDatabase.TAG)
@Timeout(120)
class IdgenTest {
  private static final String TABLE =
      "CREATE TABLE part (id idgen PRIMARY KEY, whole_id idgen REFERENCES part, maker idgen)";

  private final TestDatabase database = new TestDatabase(TABLE);

  @Entity(name = "Part")
  static class Part {
    @Id
    @Idgen("P")
    String id;

    @ManyToOne Part whole;

    @JavaType(IdgenType.class)
    String maker;
  }

  private static SessionFactory factory(String setting, Object connections) {
    Configuration configuration = new Configuration().addAnnotatedClass(Part.class);
    configuration.getProperties().put(setting, connections);
    return configuration
        .setProperty("hibernate.hbm2ddl.auto", "validate")
        .setProperty("hibernate.jdbc.batch_size", "50")
        .buildSessionFactory();
  }

  private static SessionFactory factory(DataSource source) {
    return factory("hibernate.connection.datasource", source);
  }

  @Test
  void fieldsHoldTheSpellingForAUrlAndAPoolOfOneWillDo() {
    try (var pool = database.pool(1);
        var factory = factory(pool)) {
      Part part = new Part();
      part.whole = new Part();
      part.maker = "####1A#####0#AB";
      factory.inTransaction(session -> List.of(part.whole, part).forEach(session::persist));
      assertEquals("00000100000100p", part.id);

      Part found = factory.fromSession(session -> session.find(Part.class, part.id));
      assertEquals("00000100000000p 00001a0000000ab", found.whole.id + " " + found.maker);
      assertEquals(
          List.of(part.id),
          factory.fromSession(
              session ->
                  session
                      .createQuery("select id from Part where whole.id in :ids", String.class)
                      .setParameter("ids", List.of("#####1#####0##P", "00000z00000000p"))
                      .getResultList()));
    }
    assertEquals("1 parked 2", database.sessions());
  }

  @Test
  void whatIsNoIdIsNeitherFoundNorStored() {
    try (var factory = factory(database.source)) {
      assertNull(factory.fromSession(session -> session.find(Part.class, "favicon.ico")));
      Part part = new Part();
      part.maker = "favicon.ico";
      assertThrows(
          PersistenceException.class, () -> factory.inTransaction(one -> one.persist(part)));
      part.id = "favicon.ico";
      part.maker = null;
      assertThrows(
          PersistenceException.class,
          () -> factory.inStatelessTransaction(session -> session.upsert(part)));
    }
    assertEquals("0", database.value("SELECT count(*) FROM part"));
  }

  @Test
  void idsStayOutOfAnotherDatabaseUnlessTheyAreANodes() {
    for (boolean numbered : List.of(false, true)) {
      TestDatabase home = new TestDatabase(TABLE + (numbered ? "; SELECT idgen_set_node(1)" : ""));
      ThreadLocal<TestDatabase> route = ThreadLocal.withInitial(() -> home);
      var routing =
          new PGSimpleDataSource() {
            private static final long serialVersionUID = 1;

            @Override
            public Connection getConnection() throws SQLException {
              return route.get().source.getConnection();
            }
          };
      try (var factory = factory(routing)) {
        Runnable insert = () -> factory.inTransaction(session -> session.persist(new Part()));
        insert.run();
        route.set(database);
        if (numbered) {
          insert.run();
        } else {
          assertThrows(PersistenceException.class, insert::run);
        }
      }
    }
    assertEquals("#10000#####1##p", database.value("SELECT string_agg(id::text, '') FROM part"));
  }

  @Test
  void aReadOnlyDatabaseIsNotAskedForASession() {
    database.source.setOptions("-c default_transaction_read_only=on");
    try (var pool = database.pool(1)) {
      String backends = "SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid()"
          + " AND datname = current_database() AND backend_type = 'client backend'"
          + " ORDER BY backend_start LIMIT 1";
      assertDoesNotThrow(() -> pool.getConnection().close());
      String first = database.value(backends);
      factory(pool).close();
      assertEquals(first, database.value(backends));
    }
  }

  @Test
  void eachTenantsDatabaseLeasesItsOwnSession() {
    Map<String, TestDatabase> tenants = Map.of("a", database, "b", new TestDatabase(TABLE));
    var provider =
        new AbstractDataSourceBasedMultiTenantConnectionProviderImpl<String>() {
          private static final long serialVersionUID = 1;

          @Override
          protected DataSource selectAnyDataSource() {
            return database.source;
          }

          @Override
          protected DataSource selectDataSource(String tenant) {
            return tenants.get(tenant).source;
          }
        };
    try (var factory = factory("hibernate.multi_tenant_connection_provider", provider)) {
      for (Object tenant : List.of("a", "b", "b")) {
        try (var session = factory.withOptions().tenantIdentifier(tenant).openSession()) {
          session.beginTransaction();
          session.persist(new Part());
          session.getTransaction().commit();
        }
      }
    }
    assertEquals("1 parked 1", database.sessions());
    assertEquals("1 parked 2", tenants.get("b").sessions());
  }
}
