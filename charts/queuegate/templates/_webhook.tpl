{{/* What every webhook entry has. Takes the root and the path. */}}
{{- define "queuegate.webhook" -}}
{{- $root := first . -}}
{{- $selector := deepCopy $root.Values.webhook.namespaceSelector -}}
{{- $never := list $root.Release.Namespace "kube-system" | uniq -}}
{{- $notOurs := dict "key" "kubernetes.io/metadata.name" "operator" "NotIn" "values" $never -}}
{{- $_ := set $selector "matchExpressions" (append ($selector.matchExpressions | default list) $notOurs) -}}
admissionReviewVersions: [v1]
sideEffects: NoneOnDryRun
clientConfig:
  service:
    name: {{ include "queuegate.name" $root }}
    namespace: {{ $root.Release.Namespace | quote }}
    port: {{ $root.Values.ports.webhook }}
    path: {{ last . }}
  {{- if eq $root.Values.tls.mode "secret" }}
  caBundle: {{ required "tls.mode=secret needs tls.caBundle" $root.Values.tls.caBundle | b64enc }}
  {{- end }}
namespaceSelector: {{- toYaml $selector | nindent 2 }}
{{- end }}

{{/* What the two entries that decide have. Their conditions keep admitted work going in an outage. */}}
{{- define "queuegate.gatingWebhook" -}}
{{- $gated := include "queuegate.gated" . | fromJson -}}
{{- $patterns := list -}}
{{- range $gated.controllers -}}
  {{- $patterns = append $patterns (regexQuoteMeta . | replace "\\*" ".*" | replace "\\?" ".") -}}
{{- end -}}
failurePolicy: {{ .Values.webhook.failurePolicy }}
timeoutSeconds: {{ .Values.webhook.timeoutSeconds }}
rules:
  {{- range $gated.kinds }}
  - apiGroups: [{{ .group | quote }}]
    apiVersions: ["*"]
    resources: [{{ .resource | quote }}]
    operations: [CREATE, UPDATE]
    scope: Namespaced
  {{- end }}
  - apiGroups: [""]
    apiVersions: ["*"]
    resources: [pods/resize, pods/ephemeralcontainers]
    operations: [UPDATE]
    scope: Namespaced
matchConditions:
  - name: not-an-update-by-a-controller
    expression: >-
      request.operation != 'UPDATE' ||
      !request.userInfo.username.matches({{ printf "^(%s)$" (join "|" $patterns) | quote }})
  - name: not-a-pod-of-the-job-controller
    expression: >-
      !({{ include "queuegate.isJobPod" . | indent 6 | trim }})
{{- end }}

{{- define "queuegate.isJobPod" -}}
request.operation == 'CREATE' && request.kind.kind == 'Pod' &&
request.userInfo.username in ['system:serviceaccount:kube-system:job-controller', 'system:kube-controller-manager'] &&
has(object.metadata.ownerReferences) &&
object.metadata.ownerReferences.exists(owner, owner.apiVersion == 'batch/v1' && owner.kind == 'Job')
{{- end }}

{{- define "queuegate.webhookMetadata" -}}
name: {{ include "queuegate.webhookConfiguration" . }}
labels: {{- include "queuegate.labels" . | nindent 2 }}
{{- if eq .Values.tls.mode "certManager" }}
annotations:
  cert-manager.io/inject-ca-from: {{ .Release.Namespace }}/{{ include "queuegate.name" . }}
{{- end }}
{{- end }}
