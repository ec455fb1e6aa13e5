package idgen.hibernate;

import idgen.Id;
import org.hibernate.type.descriptor.WrapperOptions;

/** The type that {@link Idgen} implies. A lookup of text that is no id finds no row. */
public final class IdgenKeyType extends IdgenType {
  private static final long serialVersionUID = 1;

  /** The last of all ids, in a session that no node has. */
  private static final String OF_NO_ROW = "zzzzzzzzzzzzzzz";

  @Override
  public <X> X unwrap(String value, Class<X> type, WrapperOptions options) {
    boolean isNoId = value != null && Id.tryParse(value).isEmpty();
    return super.unwrap(isNoId ? OF_NO_ROW : value, type, options);
  }
}
