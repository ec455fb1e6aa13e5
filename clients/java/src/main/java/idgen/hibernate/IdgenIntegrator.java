package idgen.hibernate;

import org.hibernate.boot.Metadata;
import org.hibernate.boot.spi.BootstrapContext;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.integrator.spi.Integrator;
import org.hibernate.service.spi.SessionFactoryServiceRegistry;

/** Every Hibernate that sees the jar runs this, also one that is too old for {@link Idgen}. */
public final class IdgenIntegrator implements Integrator {
  @Override
  public void integrate(
      Metadata metadata, BootstrapContext context, SessionFactoryImplementor factory) {
    if (isSupported()) {
      Integration.begin(metadata, factory);
    }
  }

  @Override
  @SuppressWarnings("deprecation")
  public void integrate(
      Metadata metadata, SessionFactoryImplementor factory, SessionFactoryServiceRegistry services) {
    // Hibernate 5 calls this one.
  }

  @Override
  public void disintegrate(
      SessionFactoryImplementor factory, SessionFactoryServiceRegistry services) {
    // Too late: the pool may have been closed.
  }

  /** From Hibernate 6.2 on. */
  static boolean isSupported() {
    return Integrator.class.getResource("/org/hibernate/generator/Generator.class") != null;
  }
}
