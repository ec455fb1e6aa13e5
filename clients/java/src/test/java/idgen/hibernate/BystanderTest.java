package idgen.hibernate;

import static org.junit.jupiter.api.Assertions.assertNull;

import idgen.TestDatabase;
import org.hibernate.cfg.Configuration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Also run with versions of Hibernate that are too old for the annotation. */
@Tag(TestDatabase.TAG)
class BystanderTest {
  @Test
  void anApplicationThatOnlyHasTheJarStartsAndLeasesNothing() {
    TestDatabase database = new TestDatabase("SELECT 1");
    Configuration configuration = new Configuration();
    configuration.getProperties().put("hibernate.connection.datasource", database.source);
    configuration.buildSessionFactory().close();
    assertNull(database.sessions());
  }
}
