package idgen.hibernate;

import org.hibernate.boot.Metadata;
import org.hibernate.mapping.Column;
import org.hibernate.mapping.Table;
import org.hibernate.type.BasicType;
import org.hibernate.type.EntityType;
import org.hibernate.type.Type;

/** The SQL type of columns that hold ids. Hibernate would expect varchar, or change them to it. */
final class Columns {
  private Columns() {}

  static void declare(Metadata metadata) {
    for (Table table : metadata.collectTableMappings()) {
      for (Column column : table.getColumns()) {
        if (column.getSqlType() == null && isOfIds(column.getValue().getType(), metadata)) {
          column.setSqlType("idgen");
        }
      }
    }
  }

  private static boolean isOfIds(Type type, Metadata metadata) {
    if (type instanceof EntityType reference && reference.isReferenceToPrimaryKey()) {
      String target = reference.getAssociatedEntityName();
      return isOfIds(metadata.getEntityBinding(target).getIdentifier().getType(), metadata);
    }
    return type instanceof BasicType<?> basic && basic.getJavaTypeDescriptor() instanceof IdgenType;
  }
}
