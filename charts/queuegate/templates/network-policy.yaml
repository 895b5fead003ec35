{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "queuegate.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "queuegate.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: webhook}]
      {{- with .Values.networkPolicy.webhookFrom }}
      from:
        - podSelector:
            matchLabels: {{- include "queuegate.selector" $ | nindent 14 }}
        {{- toYaml . | nindent 8 }}
      {{- end }}
    - ports: [{port: status}]
      {{- with .Values.networkPolicy.statusFrom }}
      from: {{- toYaml . | nindent 8 }}
      {{- end }}
{{- end }}
