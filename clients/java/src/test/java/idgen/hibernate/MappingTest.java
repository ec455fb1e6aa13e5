package idgen.hibernate;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import idgen.TestDatabase;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.MapsId;
import jakarta.persistence.OneToOne;
import jakarta.persistence.PersistenceException;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.JavaType;
import org.hibernate.cfg.Configuration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag(TestDatabase.TAG)
@Timeout(120)
class MappingTest {
  private final TestDatabase database = new TestDatabase("SELECT 1");

  @Entity(name = "Kit")
  static class Kit {
    @Id
    @Idgen("k")
    String id;

    @ManyToMany List<Kit> parts;
    @ElementCollection List<String> labels = List.of("new");
    String[] notes;
  }

  @Entity(name = "Box")
  static class Box {
    @Id
    @JavaType(IdgenType.class)
    String id;

    @MapsId @OneToOne Kit kit;
  }

  static class Place implements Serializable {
    private static final long serialVersionUID = 1;

    @JavaType(IdgenType.class)
    String kit;

    int place;
  }

  @Entity(name = "Slot")
  @IdClass(Place.class)
  static class Slot {
    @Id @ManyToOne Kit kit;
    @Id int place;
  }

  @Entity(name = "Plain")
  static class WithAPlainDerivedKey {
    @Id String id;
    @MapsId @OneToOne Kit kit;
  }

  @Entity(name = "Beside")
  static class WithIdgenBesideTheKey {
    @Id int id;

    @Idgen("b")
    String other;
  }

  @Entity(name = "Whole")
  static class WithIdgenOnANumber {
    @Id
    @Idgen("n")
    Long id;
  }

  private SessionFactory factory(String dialect, Class<?>... entities) {
    Configuration configuration = new Configuration().addAnnotatedClass(Kit.class);
    Stream.of(entities).forEach(configuration::addAnnotatedClass);
    configuration.getProperties().put("hibernate.connection.datasource", database.source);
    return configuration
        .setProperty("hibernate.dialect", dialect)
        .setProperty("hibernate.default_batch_fetch_size", "16")
        .setProperty("hibernate.hbm2ddl.auto", "update")
        .buildSessionFactory();
  }

  @Test
  void theSchemaHasTheTypeWhereverIdsAreAndDerivedKeysHoldOneSpelling() {
    try (var factory = factory("", Box.class, Slot.class)) {
      Box box = new Box();
      Slot slot = new Slot();
      box.kit = new Kit();
      slot.kit = box.kit;
      factory.inTransaction(session -> List.of(box.kit, box, slot).forEach(session::persist));
      String id = box.kit.id;
      assertEquals(id, factory.fromSession(session -> session.find(Box.class, id)).id);
      Place place = new Place();
      place.kit = id;
      assertEquals(id, factory.fromSession(session -> session.find(Slot.class, place)).kit.id);
    }
    assertEquals(
        "box.kit_id kit.id kit_kit.kit_id kit_kit.parts_id kit_labels.kit_id slot.kit_id",
        database.value(
            """
            SELECT string_agg(name, ' ' ORDER BY name COLLATE "C")
            FROM information_schema.columns, concat(table_name, '.', column_name) AS name
            WHERE table_name ~ '^(kit|box|slot)' AND 'idgen' IN (udt_name, domain_name)
            """));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "org.hibernate.dialect.PostgreSQLDialect"})
  void batchesFindTheirRows(String dialect) {
    try (var factory = factory(dialect)) {
      List<Kit> kits = List.of(new Kit(), new Kit(), new Kit());
      factory.inTransaction(session -> kits.forEach(session::persist));
      List<String> ids = kits.stream().map(kit -> kit.id).toList();
      assertEquals(
          List.of("new", "new", "new"),
          factory.fromSession(
              session ->
                  session.byMultipleIds(Kit.class).multiLoad(ids).stream()
                      .flatMap(kit -> kit.labels.stream())
                      .toList()));
    }
  }

  @ParameterizedTest
  @ValueSource(
      classes = {WithAPlainDerivedKey.class, WithIdgenBesideTheKey.class, WithIdgenOnANumber.class})
  void aMappingThatWouldGoWrongIsRefusedAtTheStart(Class<?> entity) {
    String message = assertThrows(PersistenceException.class, () -> factory("", entity)).toString();
    assertTrue(message.contains(entity.getName()) && message.contains("Idgen"), message);
  }
}
