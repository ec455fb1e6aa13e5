package orders;

import idgen.hibernate.Idgen;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OrderBy;
import jakarta.persistence.Table;
import java.util.ArrayList;
import java.util.List;
import org.hibernate.annotations.Generated;

@Entity
@Table(name = "orders")
class Order {
  @Id
  @Idgen("ord")
  String id;

  /** From the column's default. */
  @Generated String number;

  @OneToMany(mappedBy = "order", cascade = CascadeType.PERSIST)
  @OrderBy("id")
  List<OrderLine> lines = new ArrayList<>();
}
