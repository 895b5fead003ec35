# Prometheus alert rules. docs/operations.md says what to do about each.
groups:
  - name: queuegate
    rules:
      - alert: QueuegateDown
        expr: absent(queuegate_ledger_ready == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica has a ready ledger, so new workloads in gated namespaces are refused.
      - alert: QueuegateSyncStale
        expr: queuegate_sync_age_seconds > 180 and queuegate_leader == 1
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: The leader's view of the cluster is {{ $value | humanizeDuration }} old.
      - alert: QueuegateLeaderFlapping
        expr: sum(changes(queuegate_leader[30m])) > 10
        labels: {severity: warning}
        annotations:
          summary: The Lease keeps changing hands.
      - alert: QueuegatePolicyBroken
        expr: min(queuegate_policy_valid) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The last edit of the policy does not load. A replica that restarts now will not come up.
      - alert: QueuegateCertificateExpiring
        expr: min(queuegate_certificate_expiry_timestamp_seconds) - time() < 7 * 86400
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: The serving certificate expires in {{ $value | humanizeDuration }}.
      - alert: QueuegateSlowReviews
        expr: histogram_quantile(0.99, sum by (le) (rate(queuegate_review_duration_seconds_bucket[5m]))) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One review in a hundred takes over {{ $value | humanizeDuration }}.
      - alert: QueuegateRejectingRequests
        expr: sum by (reason) (rate(queuegate_rejected_requests_total[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Requests are turned away without a decision, as {{ $labels.reason }}.
      - alert: QueuegateLongWait
        expr: max by (queue) (queuegate_longest_wait_seconds) > 86400
        labels: {severity: info}
        annotations:
          summary: A workload has waited {{ $value | humanizeDuration }} in queue {{ $labels.queue }}.
      - alert: QueuegateBudgetNearlySpent
        expr: max by (budget, window) (queuegate_budget_spent / (queuegate_budget_amount > 0)) > 0.9
        labels: {severity: info}
        annotations:
          summary: Budget {{ $labels.budget }} is {{ $value | humanizePercentage }} spent in its {{ $labels.window }} window.
