package idgen.hibernate;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import idgen.TestDatabase;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.PersistenceException;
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

  @Entity(name = "Kit")
  static class Kit {
    @Id
    @Idgen("k")
    String id;

    @ManyToMany List<Part> parts;
    @ElementCollection List<String> labels;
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
                      .setParameter("ids", List.of("#####1#####0##P", "favicon.ico"))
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
    }
    assertEquals("0", database.value("SELECT count(*) FROM part"));
  }

  @Test
  void hibernatesOwnSchemaHasTheTypeWhereverIdsAre() {
    Configuration configuration =
        new Configuration().addAnnotatedClass(Part.class).addAnnotatedClass(Kit.class);
    configuration.getProperties().put("hibernate.connection.datasource", database.source);
    configuration.setProperty("hibernate.hbm2ddl.auto", "update").buildSessionFactory().close();
    assertEquals(
        "kit.id kit_labels.kit_id kit_part.kit_id kit_part.parts_id "
            + "part.id part.maker part.whole_id",
        database.value(
            """
            SELECT string_agg(table_name || '.' || column_name, ' ' ORDER BY table_name, column_name)
            FROM information_schema.columns
            WHERE table_name ~ '^(kit|part)' AND 'idgen' IN (udt_name, domain_name)
            """));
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
