package idgen.hibernate;

import idgen.IdgenException;
import java.util.ArrayList;
import java.util.List;
import org.hibernate.SessionFactory;
import org.hibernate.SessionFactoryObserver;
import org.hibernate.boot.Metadata;
import org.hibernate.boot.spi.BootstrapContext;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.integrator.spi.Integrator;
import org.hibernate.service.spi.SessionFactoryServiceRegistry;

/** Gives the columns their type, and the generators an allocator for the factory's life. */
public final class IdgenIntegrator implements Integrator {
  @Override
  public void integrate(
      Metadata metadata, BootstrapContext context, SessionFactoryImplementor factory) {
    Columns.declare(metadata);
    factory.addObserver(new Observer(factory));
  }

  @Override
  public void disintegrate(
      SessionFactoryImplementor factory, SessionFactoryServiceRegistry services) {
    // Too late: the pool may have been closed.
  }

  private static final class Observer implements SessionFactoryObserver {
    private static final long serialVersionUID = 1;

    private final transient SessionFactoryImplementor factory;
    private transient Allocators allocators;

    Observer(SessionFactoryImplementor factory) {
      this.factory = factory;
    }

    @Override
    public void sessionFactoryCreated(SessionFactory created) {
      List<IdgenGenerator> generators = new ArrayList<>();
      factory
          .getMappingMetamodel()
          .forEachEntityDescriptor(
              entity -> {
                if (entity.getGenerator() instanceof IdgenGenerator generator) {
                  generators.add(generator);
                }
              });
      if (!generators.isEmpty()) {
        allocators = new Allocators(factory.getServiceRegistry());
        generators.forEach(generator -> generator.drawFrom(allocators));
        leaseAhead();
      }
    }

    @Override
    public void sessionFactoryClosing(SessionFactory closing) {
      if (allocators != null) {
        allocators.close();
      }
    }

    /** Later, all of the pool's connections could belong to transactions that wait for an id. */
    private void leaseAhead() {
      try {
        if (!allocators.hasTenants()) {
          allocators.of(null);
        }
      } catch (IdgenException ignored) {
        // A migration may still install idgen. If not, the first id reports this.
      }
    }
  }
}
