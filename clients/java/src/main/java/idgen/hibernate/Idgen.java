package idgen.hibernate;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.hibernate.annotations.IdGeneratorType;
import org.hibernate.annotations.JavaType;

/**
 * For a String key in a column of type {@code idgen}. The id is made in the application, so inserts
 * can be batched. The field holds it in the spelling for a URL.
 */
@IdGeneratorType(IdgenGenerator.class)
@JavaType(IdgenType.class)
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD})
public @interface Idgen {
  /** The class of the ids: 1 to 3 base-36 digits. */
  String value();
}
