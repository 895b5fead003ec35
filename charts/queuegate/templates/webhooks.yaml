apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {{- include "queuegate.webhookMetadata" . | nindent 2 }}
webhooks:
  - name: mutate.queuegate.io
    reinvocationPolicy: IfNeeded
    {{- include "queuegate.webhook" (list . "/mutate") | nindent 4 }}
    {{- include "queuegate.gatingWebhook" . | nindent 4 }}
  # Steers the pods of admitted Jobs away from nodes that are kept for a larger workload.
  - name: steer.queuegate.io
    reinvocationPolicy: IfNeeded
    {{- include "queuegate.webhook" (list . "/mutate") | nindent 4 }}
    failurePolicy: Ignore
    timeoutSeconds: 2
    rules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [pods]
        operations: [CREATE]
        scope: Namespaced
    matchConditions:
      - name: a-pod-of-the-job-controller
        expression: >-
          {{- include "queuegate.isJobPod" . | nindent 10 }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {{- include "queuegate.webhookMetadata" . | nindent 2 }}
webhooks:
  - name: validate.queuegate.io
    {{- include "queuegate.webhook" (list . "/validate") | nindent 4 }}
    {{- include "queuegate.gatingWebhook" . | nindent 4 }}
