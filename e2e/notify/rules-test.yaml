rule_files: [../../deploy/helm/refloat/files/prometheus-rules.yaml]
tests:
  - name: two healthy replicas that send their own alerts are quiet
    interval: 1m
    input_series:
      - { series: 'refloat_build_info{instance="a"}', values: 1+0x20 }
      - { series: 'refloat_source_up{instance="a", management_cluster="west"}', values: 1+0x20 }
      - { series: 'refloat_database_up{instance="a"}', values: 1+0x20 }
      - { series: 'refloat_alert_sender{instance="a"}', values: 1+0x20 }
      - { series: 'refloat_alert_sender{instance="b"}', values: 0+0x20 }
      - { series: 'refloat_alert_receiver_failing{instance="a", receiver="slack"}', values: 0+0x20 }
      - { series: 'refloat_alert_receiver_failing{instance="b", receiver="slack"}', values: 1+0x20 }
      - { series: 'refloat_findings{rule="paused", severity="warning", silenced="false"}', values: 1+0x20 }
    promql_expr_test:
      - { expr: ALERTS, eval_time: 15m, exp_samples: [] }
  - name: each fault fires its rule
    interval: 1m
    input_series:
      - { series: 'refloat_source_up{instance="a", management_cluster="west"}', values: 0+0x20 }
      - { series: 'refloat_source_up{instance="b", management_cluster="west"}', values: 1+0x20 }
      - { series: refloat_diagnosis_lag_seconds, values: 40+60x20 }
      - { series: refloat_database_up, values: 0+0x20 }
      - { series: refloat_alert_sender, values: 1+0x20 }
      - { series: 'refloat_alert_receiver_failing{receiver="slack"}', values: 1+0x20 }
      - { series: 'refloat_remedies_total{remedy="resume", result="unknown"}', values: 0+0x10 1+0x10 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - { labels: '{alertname="RefloatDown"}', value: 1 }
          - { labels: '{alertname="RefloatSourceDown"}', value: 1 }
          - { labels: '{alertname="RefloatDiagnosisBehind"}', value: 1 }
          - { labels: '{alertname="RefloatDatabaseDown"}', value: 1 }
          - { labels: '{alertname="RefloatAlertsUndelivered"}', value: 1 }
          - { labels: '{alertname="RefloatRemedyUnfinished"}', value: 1 }
  - name: receivers without a sender are a fault
    interval: 1m
    input_series:
      - { series: refloat_build_info, values: 1+0x20 }
      - { series: refloat_alert_sender, values: 0+0x20 }
      - { series: 'refloat_alert_receiver_failing{receiver="slack"}', values: 0+0x20 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS)
        eval_time: 15m
        exp_samples: [{ labels: '{alertname="RefloatNoAlertSender"}', value: 1 }]
  - name: without receivers, findings that are heard page through Prometheus
    interval: 1m
    input_series:
      - { series: refloat_build_info, values: 1+0x20 }
      - { series: refloat_alert_sender, values: 0+0x20 }
      - { series: 'refloat_findings{rule="drain-blocked", severity="warning", silenced="false"}', values: 2+0x20 }
      - { series: 'refloat_findings{rule="paused", severity="warning", silenced="true"}', values: 1+0x20 }
      - { series: 'refloat_findings{rule="stale-failure", severity="info", silenced="false"}', values: 1+0x20 }
    promql_expr_test:
      - expr: count by (alertname, rule) (ALERTS)
        eval_time: 15m
        exp_samples: [{ labels: '{alertname="RefloatFindings", rule="drain-blocked"}', value: 1 }]
  - name: a restart during an outage resolves no finding, and a repair does
    interval: 1m
    input_series:
      - series: refloat_findings{management_cluster="west", rule="paused", severity="warning", silenced="false"}
        values: 1+0x4 stale
      - { series: 'refloat_source_up{management_cluster="west"}', values: 1+0x4 0+0x14 1+0x10 }
    promql_expr_test:
      - expr: count by (rule) (ALERTS{alertname="RefloatFindings"})
        eval_time: 18m
        exp_samples: [{ labels: '{rule="paused"}', value: 1 }]
      - { expr: 'ALERTS{alertname="RefloatFindings"}', eval_time: 22m, exp_samples: [] }
