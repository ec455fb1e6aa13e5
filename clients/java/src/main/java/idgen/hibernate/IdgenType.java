package idgen.hibernate;

import idgen.Id;
import org.hibernate.type.BasicType;
import org.hibernate.type.Type;
import org.hibernate.type.descriptor.WrapperOptions;
import org.hibernate.type.descriptor.java.StringJavaType;

/**
 * A String that holds an id in the spelling for a URL, and takes any other. For a column that is no
 * key, write {@code @JavaType(IdgenType.class)}.
 */
public final class IdgenType extends StringJavaType {
  private static final long serialVersionUID = 1;

  @Override
  public <X> String wrap(X value, WrapperOptions options) {
    return url(super.wrap(value, options));
  }

  /** The portable edition reads only the server's spelling. What is no id is left to the server. */
  @Override
  public <X> X unwrap(String value, Class<X> type, WrapperOptions options) {
    return super.unwrap(Id.tryParse(value).map(Id::toString).orElse(value), type, options);
  }

  static boolean isOf(Type type) {
    return type instanceof BasicType<?> basic && basic.getJavaTypeDescriptor() instanceof IdgenType;
  }

  private static String url(String text) {
    return Id.tryParse(text).map(Id::url).orElse(text);
  }
}
