{{- $name := include "queuegate.name" . -}}
{{- if eq .Values.tls.mode "self" }}
# Empty, for queuegate to fill: it then needs no right to create Secrets.
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "queuegate.tlsSecret" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "queuegate.labels" . | nindent 4 }}
type: Opaque
{{- else if eq .Values.tls.mode "certManager" }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {{- include "queuegate.metadata" . | nindent 2 }}
spec:
  secretName: {{ include "queuegate.tlsSecret" . }}
  dnsNames: [{{ $name }}.{{ .Release.Namespace }}.svc]
  # Replicas also present it as clients, when they forward a review.
  usages: [digital signature, server auth, client auth]
  privateKey: {algorithm: ECDSA}
  issuerRef: {{- .Values.tls.issuerRef | default (dict "kind" "Issuer" "name" $name) | toYaml | nindent 4 }}
{{- if not .Values.tls.issuerRef }}
---
# A long-lived CA, so that a renewal does not change the caBundle.
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {{- include "queuegate.metadata" . | nindent 2 }}
spec:
  ca: {secretName: {{ $name }}-ca}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: {{ $name }}-ca
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "queuegate.labels" . | nindent 4 }}
spec:
  secretName: {{ $name }}-ca
  commonName: {{ $name }} CA
  isCA: true
  duration: 87600h
  privateKey: {algorithm: ECDSA, rotationPolicy: Never}
  issuerRef: {kind: Issuer, name: {{ $name }}-root}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: {{ $name }}-root
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "queuegate.labels" . | nindent 4 }}
spec:
  selfSigned: {}
{{- end }}
{{- end }}
