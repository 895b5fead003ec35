apiVersion: queuegate.io/v1
kind: Test
metadata: {name: constraints}
spec:
  namespace: team
  user: alice
  file: job.yaml
  cases:
    - name: a Job within the constraints gets the GPU model
      expect: {verdict: allow, queue: default, flavors: [v100], codes: []}
    - name: 24h is not under 24h
      patch: {spec: {activeDeadlineSeconds: 86400}}
      expect: {verdict: deny, codes: [requirement]}
    - name: Kubernetes' default of six retries is too many
      patch: {spec: {backoffLimit: null}}
      expect: {verdict: deny, codes: [requirement]}
    - name: 15Gi is more than 16G
      patch:
        spec:
          template:
            spec:
              containers: [{name: main, image: cuda, resources: {limits: {cpu: 1, memory: 15Gi, nvidia.com/gpu: 1}}}]
      expect: {verdict: deny, codes: [requirement]}
    - name: three CPUs are not on the list
      patch:
        spec:
          template:
            spec:
              containers: [{name: main, image: cuda, resources: {limits: {cpu: 3, memory: 1Gi, nvidia.com/gpu: 1}}}]
      expect: {verdict: deny, codes: [requirement]}
    - name: another GPU model is refused
      patch: {spec: {template: {spec: {nodeSelector: {cloud.google.com/gke-accelerator: nvidia-tesla-t4}}}}}
      expect: {verdict: deny, codes: [no-flavor]}
    - name: fifty pods for two hours fit the day's budget
      time: 2027-01-04T08:00:00Z
      patch: {spec: {parallelism: 50}}
      expect: {verdict: allow}
    - name: one more Job beside them does not
      time: 2027-01-04T08:00:00Z
      existing: [{patch: {spec: {parallelism: 50}}}]
      expect: {verdict: deny, codes: [over-budget]}
