package orders;

import idgen.Id;
import idgen.SegmentAllocator;
import jakarta.persistence.EntityManager;
import java.util.List;
import org.hibernate.exception.ConstraintViolationException;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
class ShopController {
  record NewProduct(String name) {}

  record ProductView(long id, int shard, String name) {
    ProductView(Product product) {
      this(product.id, Id.shard(product.id, 1024), product.name);
    }
  }

  record Line(long product, int quantity) {}

  record OrderView(String id, String number, List<Line> lines) {
    OrderView(Order order) {
      this(
          order.id,
          order.number,
          order.lines.stream().map(line -> new Line(line.productId, line.quantity)).toList());
    }
  }

  record InvoiceView(String id, String order, String number) {}

  private final EntityManager entities;
  private final TransactionTemplate transactions;
  private final SegmentAllocator productIds;

  ShopController(
      EntityManager entities, TransactionTemplate transactions, SegmentAllocator productIds) {
    this.entities = entities;
    this.transactions = transactions;
    this.productIds = productIds;
  }

  @PostMapping("/products")
  ProductView addProduct(@RequestBody NewProduct wanted) {
    Product product = new Product();
    // Before the transaction, so that no connection is held while a segment is waited for.
    product.id = productIds.next();
    product.name = wanted.name();
    transactions.executeWithoutResult(status -> entities.persist(product));
    return new ProductView(product);
  }

  @GetMapping("/products/{id}")
  ProductView product(@PathVariable long id) {
    return new ProductView(find(Product.class, id));
  }

  @PostMapping("/orders")
  @Transactional
  OrderView placeOrder(@RequestBody List<Line> lines) {
    Order order = new Order();
    for (Line wanted : lines) {
      OrderLine line = new OrderLine();
      line.order = order;
      line.productId = find(Product.class, wanted.product()).id;
      line.quantity = wanted.quantity();
      order.lines.add(line);
    }
    entities.persist(order);
    entities.flush();
    return new OrderView(order);
  }

  @GetMapping("/orders/{id}")
  @Transactional(readOnly = true)
  OrderView order(@PathVariable String id) {
    return new OrderView(find(Order.class, id));
  }

  @PostMapping("/orders/{id}/invoice")
  @Transactional
  InvoiceView issueInvoice(@PathVariable String id) {
    Invoice invoice = new Invoice();
    invoice.order = find(Order.class, id);
    entities.persist(invoice);
    entities.flush();
    return new InvoiceView(invoice.id, invoice.order.id, invoice.number);
  }

  @ExceptionHandler
  ProblemDetail refuse(ConstraintViolationException violation) {
    return ProblemDetail.forStatusAndDetail(HttpStatus.CONFLICT, violation.getConstraintName());
  }

  private <T> T find(Class<T> type, Object id) {
    T found = entities.find(type, id);
    if (found == null) {
      throw new ResponseStatusException(HttpStatus.NOT_FOUND);
    }
    return found;
  }
}
