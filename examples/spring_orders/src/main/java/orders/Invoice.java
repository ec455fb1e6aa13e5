package orders;

import idgen.hibernate.Idgen;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.OneToOne;
import org.hibernate.annotations.Generated;

@Entity
class Invoice {
  @Id
  @Idgen("inv")
  String id;

  @OneToOne Order order;

  /** The table gives it, with no holes. */
  @Generated String number;
}
