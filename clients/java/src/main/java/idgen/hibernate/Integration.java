package idgen.hibernate;

import idgen.Id;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.hibernate.MappingException;
import org.hibernate.SessionFactory;
import org.hibernate.SessionFactoryObserver;
import org.hibernate.boot.Metadata;
import org.hibernate.dialect.Dialect;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.event.service.spi.EventListenerRegistry;
import org.hibernate.event.spi.EventType;
import org.hibernate.event.spi.LoadEvent;
import org.hibernate.event.spi.LoadEventListener;
import org.hibernate.persister.entity.EntityPersister;

/** What idgen adds to a session factory whose entities hold ids, for as long as that lives. */
final class Integration implements SessionFactoryObserver, LoadEventListener {
  private static final long serialVersionUID = 1;

  /** The last of all ids, in a session that no node has. */
  private static final String OF_NO_ROW = "zzzzzzzzzzzzzzz";

  private final transient SessionFactoryImplementor factory;
  private final transient Allocators allocators;
  private boolean makesIds;

  private Integration(SessionFactoryImplementor factory) {
    this.factory = factory;
    this.allocators = new Allocators(factory.getServiceRegistry());
  }

  static void begin(Metadata metadata, SessionFactoryImplementor factory) {
    Columns columns = new Columns(metadata);
    if (!columns.isEmpty()) {
      columns.declare();
      adapt(factory.getJdbcServices().getDialect());
      Integration integration = new Integration(factory);
      factory.addObserver(integration);
      factory
          .getServiceRegistry()
          .requireService(EventListenerRegistry.class)
          .prependListeners(EventType.LOAD, integration);
    }
  }

  @Override
  public void sessionFactoryCreated(SessionFactory created) {
    factory.getMappingMetamodel().forEachEntityDescriptor(this::connect);
    if (makesIds) {
      allocators.leaseAhead();
    }
  }

  @Override
  public void sessionFactoryClosing(SessionFactory closing) {
    allocators.close();
  }

  /** So that {@code find} gives null for text that is no id, which the server would refuse. */
  @Override
  public void onLoad(LoadEvent event, LoadType type) {
    if (type == GET && event.getEntityId() instanceof String text && Id.tryParse(text).isEmpty()) {
      var entity = factory.getMappingMetamodel().getEntityDescriptor(event.getEntityClassName());
      if (IdgenType.isOf(entity.getIdentifierType())) {
        event.setEntityId(OF_NO_ROW);
      }
    }
  }

  private static void adapt(Dialect dialect) {
    if (dialect instanceof IdgenDialect own) {
      own.expectIds();
    } else if (dialect.useArrayForMultiValuedParameters()) {
      throw new MappingException(
          dialect.getClass().getName() + " must extend " + IdgenDialect.class.getName());
    }
  }

  private void connect(EntityPersister entity) {
    List<Class<?>> annotated = new ArrayList<>();
    for (Class<?> type = entity.getMappedClass(); type != null; type = type.getSuperclass()) {
      Stream.of(type.getDeclaredFields())
          .filter(field -> field.isAnnotationPresent(Idgen.class))
          .forEach(field -> annotated.add(field.getType()));
      Stream.of(type.getDeclaredMethods())
          .filter(getter -> getter.isAnnotationPresent(Idgen.class) && !getter.isBridge())
          .forEach(getter -> annotated.add(getter.getReturnType()));
    }
    if (entity.getGenerator() instanceof IdgenGenerator generator) {
      generator.drawFrom(allocators);
      makesIds = true;
      annotated.remove(String.class);
    }
    if (!annotated.isEmpty()) {
      throw new MappingException(
          "in " + entity.getEntityName() + ", @Idgen must be on a String that is the only @Id");
    }
  }
}
