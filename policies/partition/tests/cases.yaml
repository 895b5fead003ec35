apiVersion: queuegate.io/v1
kind: Test
metadata: {name: partition}
spec:
  namespace: team
  user: alice
  file: job.yaml
  cases:
    - name: a Job in milan is bound to Milan nodes
      expect:
        verdict: allow
        flavors: [milan]
        fields: {/spec/template/spec/nodeSelector: {example.com/cpu-model: milan}}
    - name: any other Job is kept off them
      patch: {metadata: {labels: null}}
      expect:
        verdict: allow
        queue: general
        fields:
          /spec/template/spec/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions: [{key: example.com/cpu-model, operator: NotIn, values: [milan]}]
    - name: and is refused if it asks for them
      patch: {metadata: {labels: null}, spec: {template: {spec: {nodeSelector: {example.com/cpu-model: milan}}}}}
      expect: {verdict: deny, codes: [no-flavor]}
    - name: alice may have all five CPUs
      patch: {spec: {parallelism: 5}}
      expect: {verdict: allow}
    - name: nobody gets a sixth
      existing: [{user: carol, count: 5}]
      expect: {verdict: deny, codes: [over-limit]}
    - name: bob may have three
      user: bob
      existing: [{count: 2}]
      expect: {verdict: allow}
    - name: and no fourth
      user: bob
      existing: [{count: 3}]
      expect: {verdict: deny, codes: [over-limit]}
    - name: gpgpu takes no Job without a GPU
      patch: {metadata: {labels: {kueue.x-k8s.io/queue-name: gpgpu}}}
      expect: {verdict: deny, codes: [requirement]}
    - name: gpgpu takes 32 GPUs
      patch:
        metadata: {labels: {kueue.x-k8s.io/queue-name: gpgpu}}
        spec:
          parallelism: 32
          template: &one-gpu {spec: {containers: [{name: main, image: cuda, resources: {limits: {nvidia.com/gpu: 1}}}]}}
      expect: {verdict: allow, flavors: [v100]}
    - name: but not 33
      patch:
        metadata: {labels: {kueue.x-k8s.io/queue-name: gpgpu}}
        spec: {parallelism: 33, template: *one-gpu}
      expect: {verdict: deny, codes: [requirement]}
