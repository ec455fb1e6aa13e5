package orders;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import idgen.Id;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import orders.ShopController.InvoiceView;
import orders.ShopController.Line;
import orders.ShopController.NewProduct;
import orders.ShopController.OrderView;
import orders.ShopController.ProductView;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.context.junit.jupiter.DisabledIf;
import org.springframework.web.client.HttpClientErrorException.Conflict;
import org.springframework.web.client.HttpClientErrorException.NotFound;
import org.springframework.web.client.RestClient;

@SpringBootTest(
    webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
    properties = "server.address=127.0.0.1")
class ShopTest {
  private final RestClient shop;
  private final JdbcTemplate database;

  @Autowired
  ShopTest(@LocalServerPort int port, JdbcTemplate database) {
    this.shop = RestClient.create("http://127.0.0.1:" + port);
    this.database = database;
  }

  @Test
  void anOrderIsFoundAtItsId() {
    OrderView order = placeOrder();
    assertThat(order.id()).isEqualTo(Id.parse(order.id()).url()).endsWith("ord");
    assertThat(order.lines()).extracting(Line::quantity).containsExactly(1, 2);
    assertThat(get("/orders/" + order.id(), OrderView.class)).isEqualTo(order);
    assertThatThrownBy(() -> get("/orders/favicon.ico", String.class)).isInstanceOf(NotFound.class);
  }

  @Test
  void orderNumbersHaveTheDayAndIncrease() {
    assertThat(List.of(placeOrder().number(), placeOrder().number(), placeOrder().number()))
        .allMatch(number -> number.matches("TT-20\\d\\d[01]\\d[0-3]\\d\\d{7}"))
        .doesNotHaveDuplicates()
        .isSorted();
  }

  @Test
  @DisabledIf("#{'${idgen.edition:native}' == 'portable'}")
  void eachProductIsInItsShard() {
    for (ProductView product : atOnce(30, index -> addProduct())) {
      assertThat(product.shard()).isEqualTo(product.id() % 1024);
      assertThat(database.queryForList("SELECT id FROM product_" + product.shard(), Long.class))
          .contains(product.id());
    }
  }

  @Test
  void invoiceNumbersHaveNoHoleThoughHalfOfTheRequestsFail() {
    List<OrderView> orders = atOnce(20, index -> placeOrder());
    List<String> numbers = atOnce(40, index -> tryInvoice(orders.get(index / 2).id()));

    assertThat(Collections.frequency(numbers, null)).isEqualTo(20);
    assertThat(numbers.stream().filter(Objects::nonNull))
        .allMatch(number -> number.matches("INV/20\\d\\d/\\d{4}"))
        .doesNotHaveDuplicates();
    assertThat(database.queryForList("SELECT * FROM idgen_holes('invoice', 'number')")).isEmpty();
  }

  private ProductView addProduct() {
    return post("/products", new NewProduct("kettle"), ProductView.class);
  }

  private OrderView placeOrder() {
    List<Line> lines = List.of(new Line(addProduct().id(), 1), new Line(addProduct().id(), 2));
    return post("/orders", lines, OrderView.class);
  }

  private String tryInvoice(String order) {
    try {
      return post("/orders/" + order + "/invoice", "", InvoiceView.class).number();
    } catch (Conflict alreadyIssued) {
      return null;
    }
  }

  private <T> T get(String path, Class<T> type) {
    return shop.get().uri(path).retrieve().body(type);
  }

  private <T> T post(String path, Object body, Class<T> type) {
    return shop.post().uri(path).body(body).retrieve().body(type);
  }

  /** With more threads than the pool has connections. */
  private static <T> List<T> atOnce(int count, IntFunction<T> request) {
    Executor threadEach = work -> new Thread(work).start();
    List<CompletableFuture<T>> answers =
        IntStream.range(0, count)
            .mapToObj(index -> CompletableFuture.supplyAsync(() -> request.apply(index), threadEach))
            .toList();
    return answers.stream().map(CompletableFuture::join).toList();
  }
}
