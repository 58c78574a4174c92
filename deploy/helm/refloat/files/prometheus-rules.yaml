# Replicas report the same fleet, so each rule takes the worst of them.
groups:
  - name: refloat
    rules:
      - alert: RefloatDown
        expr: absent(refloat_build_info)
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: No replica of Refloat is being scraped, so nothing watches the fleet.
      - alert: RefloatSourceDown
        expr: min by (management_cluster) (refloat_source_up) == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Refloat cannot read all of {{ $labels.management_cluster }}, so some of its clusters may be unknown.
      - alert: RefloatDiagnosisBehind
        expr: max(refloat_diagnosis_lag_seconds) > 30
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Refloat's diagnosis does not keep up with the fleet. Give it more CPU.
      - alert: RefloatDatabaseDown
        expr: min(refloat_database_up) == 0
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: Refloat's database is unavailable, so remedies, silences and sign-ins are refused.
      - alert: RefloatAlertsUndelivered
        expr: max by (receiver) (refloat_alert_receiver_failing and on (job, instance) refloat_alert_sender == 1) == 1
        labels:
          severity: critical
        annotations:
          summary: The receiver {{ $labels.receiver }} does not take Refloat's alerts. Refloat's log has the cause.
      - alert: RefloatNoAlertSender
        expr: max(refloat_alert_sender) == 0 and count(refloat_alert_receiver_failing) > 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: Receivers are configured, but no replica of Refloat is sending alerts.
      - alert: RefloatRemedyUnfinished
        expr: sum by (remedy, result) (increase(refloat_remedies_total{result=~"partial|unknown"}[15m])) > 0
        labels:
          severity: warning
        annotations:
          summary: A run of {{ $labels.remedy }} ended as {{ $labels.result }}. See Activity, and look at the object.
  # For paging through Prometheus. They stay quiet where Refloat has receivers of its own, so that nobody is paged twice.
  - name: refloat-findings
    rules:
      - alert: RefloatFindings
        # The second part keeps an alert firing while no replica can see whether its findings are gone.
        expr: |
          (
            max by (management_cluster, rule, severity) (refloat_findings{severity!="info", silenced="false"})
            or (
              max by (management_cluster, rule, severity) (ALERTS{alertname="RefloatFindings"})
              unless on (management_cluster) refloat_source_up == 1
            )
          )
          unless on () refloat_alert_receiver_failing
        annotations:
          summary: "{{ $labels.management_cluster }} has open findings of the rule {{ $labels.rule }}."
