groups:
  - name: nqueens
    rules:
      - alert: NQueensRunStalled
        expr: max by (run) (nqueens_run_stalled) == 1 or absent(nqueens_database_up == 1)
        for: 5m
        annotations:
          summary: "A run is not moving; see nqueens status {{ $labels.run }}"
      - alert: NQueensRunFailed
        expr: max by (run) (nqueens_run_info{state="failed"})
        annotations:
          summary: "Run {{ $labels.run }} has failed; see nqueens status {{ $labels.run }}"
      - alert: NQueensSchedulerDown
        expr: absent(nqueens_database_up == 1)
        for: 5m
        annotations:
          summary: No scheduler is running, or none can read Postgres
      - alert: NQueensCertificateExpiring
        expr: nqueens_gateway_certificate_expiry_timestamp_seconds - time() < 7 * 86400
        for: 15m
        annotations:
          summary: "The certificate of the gateway at {{ $labels.instance }} is missing, or has less than a week left"
