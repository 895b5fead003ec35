apiVersion: v1
kind: Service
metadata: {{- include "queuegate.metadata" . | nindent 2 }}
spec:
  selector: {{- include "queuegate.selector" . | nindent 4 }}
  ports:
    - {name: webhook, port: {{ .Values.ports.webhook }}, targetPort: webhook}
    - {name: status, port: {{ .Values.ports.status }}, targetPort: status}
