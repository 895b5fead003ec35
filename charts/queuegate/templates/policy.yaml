apiVersion: v1
kind: ConfigMap
metadata: {{- include "queuegate.metadata" . | nindent 2 }}
data:
  policy.yaml: {{- toYaml .Values.policy | nindent 4 }}
  {{- with .Values.tls.clientCA }}
  client-ca.crt: {{- toYaml . | nindent 4 }}
  {{- end }}
