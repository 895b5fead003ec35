{{- $files := dict "policy.yaml" .Values.policy -}}
{{- with .Values.tls.clientCA }}{{ $_ := set $files "client-ca.crt" . }}{{ end -}}
apiVersion: v1
kind: ConfigMap
data: {{- toYaml $files | nindent 2 }}
{{- /* After the data, because Helm trims the end of a document. */}}
metadata: {{- include "queuegate.metadata" . | nindent 2 }}
