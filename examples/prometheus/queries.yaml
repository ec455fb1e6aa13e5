# For postgres_exporter's --extend.query-path. Its role needs the preset monitor, and the schema of
# idgen on its search_path. The exporter runs each query apart, so one that fails leaves the others.

idgen_key:
  query: |
    SELECT current_database() AS datname, tbl::text AS "table", col::text AS "column", limited_by,
           used_fraction AS used_ratio, abs(maximum - position)::float8 AS values_left
      FROM idgen_headroom() WHERE position IS NOT NULL
  cache_seconds: 60
  metrics:
    - datname: {usage: LABEL}
    - table: {usage: LABEL}
    - column: {usage: LABEL}
    - limited_by: {usage: LABEL}
    - used_ratio: {usage: GAUGE, description: How much of the key's range is used}
    - values_left: {usage: GAUGE, description: How many values the key has left}

# A row for each severity, so that no row at all means that the check did not run.
idgen_check:
  query: |
    SELECT current_database() AS datname, severity, count(problem) AS findings
      FROM unnest('{error,warning}'::text[]) severity LEFT JOIN idgen_check() USING (severity)
     GROUP BY severity
  cache_seconds: 300
  metrics:
    - datname: {usage: LABEL}
    - severity: {usage: LABEL}
    - findings: {usage: GAUGE, description: How many findings idgen_check has}

# Gapless series are left out, since there may be one for each tenant.
idgen_generator:
  query: |
    SELECT current_database() AS datname, kind, generator, used_fraction AS used_ratio, waits AS waits_total
      FROM idgen_status WHERE kind <> 'gapless'
  cache_seconds: 60
  metrics:
    - datname: {usage: LABEL}
    - kind: {usage: LABEL}
    - generator: {usage: LABEL}
    - used_ratio: {usage: GAUGE, description: How much of the generator's range is used}
    - waits_total: {usage: COUNTER, description: Calls that waited for the disk or a standby}
