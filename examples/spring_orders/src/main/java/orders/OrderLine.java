package orders;

import idgen.hibernate.Idgen;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;

/** Nothing in it comes from the server, so an order's lines are inserted in one batch. */
@Entity
class OrderLine {
  @Id
  @Idgen("lin")
  String id;

  @ManyToOne Order order;
  long productId;
  int quantity;
}
