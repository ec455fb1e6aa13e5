# An initializer that lets schema.rb load. It leaves out idgen_catalog, which only the extension may
# create, and adds the sequences that idgen's defaults name.
module IdgenSchemaNames
  def schema_names = super - ["idgen_catalog"]
end

module IdgenSequenceDumper
  SEQUENCES = <<~SQL
    SELECT format('DROP SEQUENCE IF EXISTS %1$s CASCADE; CREATE SEQUENCE %1$s AS %2$s'
                  ' START %3$s INCREMENT %4$s MINVALUE %5$s MAXVALUE %6$s', seqrelid::regclass,
                  seqtypid::regtype, seqstart, seqincrement, seqmin, seqmax),
           'ALTER SEQUENCE ' || seqrelid::regclass || ' OWNED BY ' || attrelid::regclass || '.' ||
             quote_ident(attname)
    FROM pg_sequence
    LEFT JOIN pg_depend ON (classid, objid, deptype) = ('pg_class'::regclass, seqrelid, 'a')
    LEFT JOIN pg_attribute ON (attrelid, attnum) = (refobjid, refobjsubid)
    WHERE pg_table_is_visible(seqrelid) AND seqrelid IN (
      SELECT refobjid FROM pg_depend JOIN pg_attrdef ON objid = oid
      WHERE classid = 'pg_attrdef'::regclass AND pg_get_expr(adbin, adrelid) ~ '\\midgen_\\w+[(]')
    ORDER BY 1
  SQL

  private def tables(stream)
    sequences = @connection.select_rows(SEQUENCES)
    sequences.each { |create, _| stream.puts "  execute #{create.inspect}" }
    super
    sequences.each { |_, own| stream.puts "  execute #{own.inspect}" if own }
  end
end

ActiveSupport.on_load(:active_record) do
  require "active_record/connection_adapters/postgresql_adapter"
  ActiveRecord::ConnectionAdapters::PostgreSQLAdapter.prepend IdgenSchemaNames
  ActiveRecord::ConnectionAdapters::PostgreSQL::SchemaDumper.prepend IdgenSequenceDumper
end
