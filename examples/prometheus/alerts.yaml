# For Prometheus's rule_files, over the metrics of queries.yaml.
groups:
  - name: idgen
    rules:
      - alert: IdgenKeyNearlyUsed
        expr: idgen_key_used_ratio > 0.8
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.table }}.{{ $labels.column }} is {{ $value | humanizePercentage }} used"

      # A jump, as by idgen_skip_ahead, leaves the hour's window before this fires.
      - alert: IdgenKeyRunsOutSoon
        expr: predict_linear(idgen_key_values_left[1h], 14 * 86400) < 0
        for: 2h
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.table }}.{{ $labels.column }} runs out within two weeks at this rate"

      - alert: IdgenError
        expr: idgen_check_findings{severity="error"} > 0
        labels: {severity: critical}
        annotations:
          summary: "Inserts fail or will: run SELECT * FROM idgen_check() in {{ $labels.datname }}"

      # A table that a migration has locked is a warning for as long as that takes.
      - alert: IdgenWarning
        expr: idgen_check_findings{severity="warning"} > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "Run SELECT * FROM idgen_check() in {{ $labels.datname }}"

      - alert: IdgenNotChecked
        expr: absent(idgen_check_findings)
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The exporter cannot run idgen_check: see its log"
