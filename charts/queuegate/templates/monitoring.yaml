{{- define "queuegate.monitoringMetadata" -}}
{{- $root := first . -}}
namespace: {{ $root.Release.Namespace | quote }}
labels: {{- merge (include "queuegate.labels" $root | fromYaml) (last .).labels | toYaml | nindent 2 }}
{{- end }}

{{- if .Values.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "queuegate.name" . }}
  {{- include "queuegate.monitoringMetadata" (list . .Values.serviceMonitor) | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "queuegate.selector" . | nindent 6 }}
  endpoints:
    - {port: status, path: /metrics, interval: {{ .Values.serviceMonitor.interval | quote }}}
{{- end }}
{{- if .Values.prometheusRule.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "queuegate.name" . }}
  {{- include "queuegate.monitoringMetadata" (list . .Values.prometheusRule) | nindent 2 }}
spec: {{- .Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}
{{- if .Values.dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "queuegate.name" . }}-dashboard
  {{- include "queuegate.monitoringMetadata" (list . .Values.dashboard) | nindent 2 }}
data:
  queuegate.json: | {{- .Files.Get "files/dashboard.json" | nindent 4 }}
{{- end }}
