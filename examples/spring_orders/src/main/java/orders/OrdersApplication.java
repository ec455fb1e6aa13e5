package orders;

import idgen.SegmentAllocator;
import javax.sql.DataSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;

@SpringBootApplication
public class OrdersApplication {
  public static void main(String[] arguments) {
    SpringApplication.run(OrdersApplication.class, arguments);
  }

  @Bean
  @DependsOnDatabaseInitialization
  SegmentAllocator productIds(DataSource dataSource) {
    return SegmentAllocator.open(dataSource, "product_id", 1000);
  }
}
