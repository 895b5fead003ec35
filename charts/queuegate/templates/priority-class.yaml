{{- if .Values.priorityClass.create }}
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: {{ include "queuegate.priorityClass" . }}
  labels: {{- include "queuegate.labels" . | nindent 4 }}
value: {{ int .Values.priorityClass.value }}
description: For queuegate, without which no gated workload can be submitted.
{{- end }}
