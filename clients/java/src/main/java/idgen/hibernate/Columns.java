package idgen.hibernate;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.hibernate.MappingException;
import org.hibernate.boot.Metadata;
import org.hibernate.mapping.BasicValue;
import org.hibernate.mapping.Column;
import org.hibernate.mapping.Component;
import org.hibernate.mapping.ForeignKey;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.mapping.Property;
import org.hibernate.mapping.Table;
import org.hibernate.mapping.Value;
import org.hibernate.type.EntityType;
import org.hibernate.type.Type;

/** The columns that hold ids. Hibernate would expect varchar, or change them to it. */
final class Columns {
  private final Set<Place> places = new HashSet<>();
  private final Metadata metadata;

  private record Place(Table table, Column column) {}

  Columns(Metadata metadata) {
    this.metadata = metadata;
    // Again and again, since a key may be derived from one that is derived.
    for (int known = -1; known < places.size(); ) {
      known = places.size();
      metadata.collectTableMappings().forEach(this::search);
    }
  }

  boolean isEmpty() {
    return places.isEmpty();
  }

  void declare() {
    for (Place place : places) {
      if (place.column().getSqlType() == null) {
        place.column().setSqlType("idgen");
      }
    }
    for (PersistentClass entity : metadata.getEntityBindings()) {
      String name = entity.getEntityName();
      requireOneSpelling("the key of " + name, entity.getIdentifier());
      entity.getProperties().forEach(property -> requireOneSpelling(name, property));
    }
  }

  private void search(Table table) {
    for (Column column : table.getColumns()) {
      if (column.getValue() != null && isOfIds(column.getValue().getType())) {
        places.add(new Place(table, column));
      }
    }
    for (ForeignKey key : table.getForeignKeys().values()) {
      Table target = key.getReferencedTable();
      if (target != null && target.hasPrimaryKey() && key.isReferenceToPrimaryKey()) {
        List<Column> referenced = target.getPrimaryKey().getColumns();
        if (referenced.size() == 1 && places.contains(new Place(target, referenced.get(0)))) {
          places.add(new Place(table, table.getColumn(key.getColumn(0))));
        }
      }
    }
  }

  private boolean isOfIds(Type type) {
    if (type instanceof EntityType reference && reference.isReferenceToPrimaryKey()) {
      String target = reference.getAssociatedEntityName();
      return isOfIds(metadata.getEntityBinding(target).getIdentifier().getType());
    }
    return IdgenType.isOf(type);
  }

  private void requireOneSpelling(String owner, Property property) {
    requireOneSpelling(owner + "." + property.getName(), property.getValue());
  }

  private void requireOneSpelling(String name, Value value) {
    if (value instanceof Component parts) {
      parts.getProperties().forEach(property -> requireOneSpelling(name, property));
    } else if (value instanceof BasicValue basic
        && basic.getColumn() instanceof Column column
        && places.contains(new Place(basic.getTable(), column))
        && !IdgenType.isOf(basic.getType())) {
      throw new MappingException(name + " holds ids, and so needs @JavaType(IdgenType.class)");
    }
  }
}
