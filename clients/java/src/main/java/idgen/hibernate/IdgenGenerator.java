package idgen.hibernate;

import idgen.Id;
import java.util.EnumSet;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.generator.BeforeExecutionGenerator;
import org.hibernate.generator.EventType;

/** The generator behind {@link Idgen}. */
public final class IdgenGenerator implements BeforeExecutionGenerator {
  private static final long serialVersionUID = 1;

  private final String idClass;
  private transient volatile Allocators allocators;

  public IdgenGenerator(Idgen annotation) {
    idClass = Id.of(0, 0, annotation.value()).className();
  }

  void drawFrom(Allocators factoryAllocators) {
    allocators = factoryAllocators;
  }

  @Override
  public Object generate(
      SharedSessionContractImplementor session, Object owner, Object current, EventType event) {
    if (allocators == null) {
      throw new IllegalStateException("Hibernate has not found idgen's META-INF/services");
    }
    return allocators.next(session, idClass);
  }

  @Override
  public EnumSet<EventType> getEventTypes() {
    return EnumSet.of(EventType.INSERT);
  }
}
